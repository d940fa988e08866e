<?php

declare(strict_types=1);

http_response_code(404);
?>
<!doctype html>
<html lang="en">
<title>Not found</title>
<link rel="stylesheet" href="/style.css">
<h1>There is no <?= htmlspecialchars($_SERVER['REQUEST_URI']) ?></h1>
</html>
