<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<title>Notes</title>
<link rel="stylesheet" href="/style.css">
<link rel="icon" href="data:,">
<header>
    <h1>Notes</h1>
<?php if ($user !== null): ?>
    <form method="post" action="/logout">
        <input type="hidden" name="token" value="<?= $token ?>">
        <button>Log out <?= htmlspecialchars($user) ?></button>
    </form>
<?php endif ?>
</header>
<?php if ($problem !== null): ?>
<p role="alert"><?= htmlspecialchars($problem) ?></p>
<?php endif ?>
<?php require __DIR__ . "/$template.php" ?>
</html>
