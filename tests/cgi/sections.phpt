--TEST--
A request made of a test's sections
--GET--
a[]=1&a[]=2
--COOKIE--
c=d%20e
--POST_RAW--
Content-Type: multipart/form-data; boundary=b1
--b1
Content-Disposition: form-data; name="f"; filename="f.txt"

contents
--b1--
--FILE--
<?php
header('A: b', true, 201);
echo json_encode($_REQUEST), file_get_contents($_FILES['f']['tmp_name']), PHP_SAPI;
--EXPECTHEADERS--
Status: 201 Created
A: b
--EXPECT--
{"a":["1","2"],"c":"d e"}contentscgi-fcgi
