--TEST--
Each scheme of crypt, and the password functions
--FILE--
<?php
$salt = 'abcdefghijklmnopqrstuu';
foreach (['ab', '_J9..rasm', '$1$salt', '$5$rounds=1000$salt', '$6$rounds=1000$salt', "\$2a\$04\$$salt", "\$2x\$04\$$salt", '$2y$03$', '*0'] as $setting) {
    echo crypt("long pass\xa3word", $setting), "\n";
}
echo crypt("\xff\xff\xff", "\$2a\$04\$$salt"), "\n";
foreach ([PASSWORD_BCRYPT => ['cost' => 4], PASSWORD_ARGON2ID => ['memory_cost' => 64, 'time_cost' => 3]] as $scheme => $options) {
    $hash = password_hash('secret', $scheme, $options);
    echo json_encode([password_get_info($hash), password_verify('secret', $hash), password_verify('Secret', $hash),
        password_needs_rehash($hash, $scheme, $options), password_needs_rehash($hash, $scheme)]), "\n";
}
--EXPECT--
abIwpV1opXTEo
_J9..rasm7lszynxyb/Q
$1$salt$5lG9KoF/jNH66tfaeVf.F0
$5$rounds=1000$salt$yuZ7OT7xLDDAmpGLYeYkDNxX3lGc3ognJdcItjagYBB
$6$rounds=1000$salt$mzK2/LPfxZNXrUNwpmOWv7Wn2SKAYsthhSNjOINShM1GIMJVQIDfstHjdqpa5Y1jUD7crMykWmHTwIeJDQ86L.
$2a$04$abcdefghijklmnopqrstuu0KA/DbuaY1RsPdsbMkbGFlWTfHrz6jW
$2x$04$abcdefghijklmnopqrstuuNwOaxR3OdCsHTox.eefFknXxpLn6SI2
*0
*1
$2a$04$abcdefghijklmnopqrstuuo7KieJsG.qqFHPznD9IKYlIok1JYQ2W
[{"algo":"2y","algoName":"bcrypt","options":{"cost":4}},true,false,false,true]
[{"algo":"argon2id","algoName":"argon2id","options":{"memory_cost":64,"time_cost":3,"threads":1}},true,false,false,true]
