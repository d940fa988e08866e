<?php
session_start();
$_SESSION['visits'][] = count($_SESSION['visits'] ?? []);
echo session_id(), ' ', session_encode();
if (isset($_GET['end'])) {
    var_dump(session_destroy());
}
