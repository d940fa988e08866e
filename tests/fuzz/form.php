<?php
// Answers a request with the fields and files of its form.

array_walk_recursive($_FILES, function (mixed &$value): void {
    $value = is_string($value) && is_uploaded_file($value) ? file_get_contents($value) : $value;
});
echo serialize([$_POST, $_FILES]);
