--TEST--
URLs, query strings and transfer encodings
--FILE--
<?php
foreach (['https://u:p@[::1]:8080/a?b#c', '//host:80', 'host:80/x', 'mailto:a@b', 'file:///c:/d', '/a:1?', 'http://h:99999', ''] as $url) {
    echo json_encode(parse_url($url), JSON_UNESCAPED_SLASHES), "\n";
}
parse_str('a.b=1&c[]=2&c[x][]=3+4&d[e=5&+f=%41&[]=6', $variables);
echo json_encode($variables), "\n", http_build_query([$variables, 'n' => null, 't' => false], 'p', ';', PHP_QUERY_RFC3986), "\n";
echo json_encode([base64_encode('ab'), base64_decode('YW*I'), base64_decode('YW*I', true), base64_decode('YWI==', true)]), "\n";
echo json_encode([quoted_printable_encode(str_repeat('é', 15) . " \r\n"), quoted_printable_decode("a= \r\n=41=x"), convert_uuencode('four')]), "\n";
echo json_encode([ip2long('1.2.3.4'), ip2long('1.2.3'), long2ip(-1), inet_ntop(inet_pton('0:0:1:0:0:0:0:1'))]), "\n";
--EXPECT--
{"scheme":"https","host":"[::1]","port":8080,"user":"u","pass":"p","path":"/a","query":"b","fragment":"c"}
{"host":"host","port":80}
{"host":"host","port":80,"path":"/x"}
{"scheme":"mailto","path":"a@b"}
{"scheme":"file","path":"c:/d"}
{"path":"/a:1","query":""}
false
{"path":""}
{"a_b":"1","c":{"0":"2","x":["3 4"]},"d_e":"5","f":"A"}
p0%5Ba_b%5D=1;p0%5Bc%5D%5B0%5D=2;p0%5Bc%5D%5Bx%5D%5B0%5D=3%204;p0%5Bd_e%5D=5;p0%5Bf%5D=A;t=0
["YWI=","ab",false,false]
["=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=\r\n=C3=A9=C3=A9=C3=A9=20\r\n","aA=x","$9F]U<@``\n`\n"]
[16909060,false,"255.255.255.255","0:0:1::1"]
