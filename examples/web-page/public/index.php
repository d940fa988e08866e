<?php

declare(strict_types=1);

$name = is_string($_GET['name'] ?? null) && $_GET['name'] !== '' ? $_GET['name'] : 'world';
?>
<!doctype html>
<html lang="en">
<title>Hello</title>
<h1>Hello, <?= htmlspecialchars($name) ?>!</h1>
<form>
    <label>Your name <input name="name"></label>
    <button>Greet me</button>
</form>
</html>
