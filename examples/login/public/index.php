<?php

declare(strict_types=1);

// The password is "open sesame". For your own: phpc run -r 'echo password_hash("…", PASSWORD_DEFAULT);'
const PASSWORD_HASH = '$2y$10$nMiBg.TdH0CyR4RZjhgpBOaZkC.SZ37zbemRGDY429pYXKkAu3w9m';

session_start(['cookie_httponly' => true, 'cookie_samesite' => 'Lax', 'use_strict_mode' => true]);

function field(string $name): string
{
    return is_string($_POST[$name] ?? null) ? $_POST[$name] : '';
}

$isRefused = false;
if ($_SERVER['REQUEST_METHOD'] === 'POST') {
    $isLeaving = field('action') === 'log-out';
    if ($isLeaving || password_verify(field('password'), PASSWORD_HASH)) {
        session_regenerate_id(true);
        $_SESSION = $isLeaving ? [] : ['visits' => 0];
        header('Location: /', true, 303);
        exit;
    }
    http_response_code(403);
    $isRefused = true;
}
?>
<!doctype html>
<html lang="en">
<title>Log in</title>
<form method="post">
<?php if (isset($_SESSION['visits'])): ?>
    <p>You are logged in. This is visit <?= ++$_SESSION['visits'] ?>.</p>
    <button name="action" value="log-out">Log out</button>
<?php else: ?>
    <p><?= $isRefused ? 'That is not the password.' : 'Please log in.' ?></p>
    <label>Password <input type="password" name="password" required></label>
    <button>Log in</button>
<?php endif ?>
</form>
</html>
