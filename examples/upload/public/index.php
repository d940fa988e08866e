<?php

declare(strict_types=1);

// Outside the public folder, so that nothing uploaded is ever served or run.
const STORE = __DIR__ . '/../var';

/** @param array<string, mixed> $file */
function store(array $file): string
{
    $error = $file['error'] ?? UPLOAD_ERR_NO_FILE;
    if ($error !== UPLOAD_ERR_OK) {
        http_response_code(400);

        return $error === UPLOAD_ERR_INI_SIZE ? 'The file is too large.' : 'Choose one file.';
    }
    // The name comes from the client, so the file is kept under its hash.
    $hash = hash_file('sha256', $file['tmp_name']);
    if (!(is_dir(STORE) || @mkdir(STORE) || is_dir(STORE)) || !move_uploaded_file($file['tmp_name'], STORE . "/$hash")) {
        throw new RuntimeException('Cannot write to ' . STORE);
    }

    return "Stored {$file['name']}, {$file['size']} bytes, as $hash.";
}

$message = $_SERVER['REQUEST_METHOD'] === 'POST' ? store($_FILES['file'] ?? []) : 'Choose a file.';
?>
<!doctype html>
<html lang="en">
<title>Upload</title>
<p><?= htmlspecialchars($message) ?></p>
<form method="post" enctype="multipart/form-data">
    <label>File <input type="file" name="file" required></label>
    <button>Upload</button>
</form>
</html>
