<?php
array_walk($_FILES, function (&$file) {
    $file['tmp_name'] = array_map(fn($path) => is_uploaded_file($path) ? md5_file($path) : $path, (array) $file['tmp_name']);
});
$input = file_get_contents('php://input');
$all = ['get' => $_GET, 'post' => $_POST, 'cookie' => $_COOKIE, 'request' => $_REQUEST, 'files' => $_FILES];
$all += ['input' => substr($input, 0, 60), 'filtered' => filter_input(INPUT_POST, 'a')];
echo json_encode(array_filter($all), JSON_INVALID_UTF8_SUBSTITUTE | JSON_UNESCAPED_SLASHES);
