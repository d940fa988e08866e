<form method="post" action="/login">
    <p>Log in. A new name gets an account.</p>
    <input type="hidden" name="token" value="<?= $token ?>">
    <label>Name <input name="name" autocomplete="username" required></label>
    <label>Password <input type="password" name="password" autocomplete="current-password" required></label>
    <button>Log in</button>
</form>
