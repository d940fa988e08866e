<?php
$database = new PDO('sqlite:../names.db');
$database->exec('CREATE TABLE IF NOT EXISTS names (id INTEGER PRIMARY KEY, name TEXT)');
$database->prepare('INSERT INTO names (name) VALUES (?)')->execute([$_REQUEST['name']]);
echo json_encode($database->query('SELECT * FROM names')->fetchAll(PDO::FETCH_ASSOC));
$database->beginTransaction();
$database->exec('DELETE FROM names');
throw new Exception('before the commit');
