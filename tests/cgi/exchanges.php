<?php
// Sends requests to the CGI program in the arguments, and prints the responses. PHP's are in exchanges.out:
//
//     php exchanges.php php-cgi -n > exchanges.out

$program = array_slice($argv, 1);
$folder = sys_get_temp_dir() . '/exchanges-' . getmypid();
mkdir($folder);

/** Has `page.php` do one of its actions. */
function exchange($title, $action, $variables = [], $body = null, $settings = [])
{
    global $program, $folder;
    $variables += $body === null ? [] : ['REQUEST_METHOD' => 'POST', 'CONTENT_LENGTH' => strlen($body), 'CONTENT_TYPE' => 'application/x-www-form-urlencoded'];
    $variables += ['REQUEST_METHOD' => 'GET', 'GATEWAY_INTERFACE' => 'CGI/1.1', 'REDIRECT_STATUS' => 200, 'SCRIPT_NAME' => '/page.php',
        'SCRIPT_FILENAME' => __DIR__ . '/page.php', 'ACTION' => $action, 'TMPDIR' => $folder];
    $inherited = array_filter(getenv(), fn($name) => preg_match('/^(HOME$|XDG_|PHPC_)/', $name), ARRAY_FILTER_USE_KEY);
    $options = array_merge(...array_map(fn($setting) => ['-d', $setting], $settings));
    $input = tmpfile();
    fwrite($input, $body ?? '');
    rewind($input);
    $process = proc_open([...$program, ...$options], [$input, ['pipe', 'w'], ['pipe', 'w']], $pipes, null, $variables + $inherited);
    $response = stream_get_contents($pipes[1]);
    // PHP's filter extension has some warnings logged twice.
    $response .= preg_replace('/^(.+\n)\1?/m', 'log: $1', stream_get_contents($pipes[2]));
    $status = proc_close($process);
    $response = str_replace(["\r\n", __DIR__, $folder], ["\\r\n", 'DIR', 'TMP'], $response);
    $response = preg_replace(['/Max-Age=\d{6,}/', '/\b[0-9a-f]{32}\b/', '/\w+, \d\d \w+ 2\d{3} [\d:]+ GMT/'], ['Max-Age=LONG', 'ID', 'DATE'], $response);
    echo "== $title: exit $status\n$response\n";
    foreach (glob("$folder/php*") as $upload) {
        echo "left behind: $upload\n";
    }
}

function part($disposition, $contents, $headers = '')
{
    return "--B\r\nContent-Disposition: form-data; $disposition\r\n$headers\r\n$contents\r\n";
}

function upload($title, $parts, $settings = [], $action = 'variables', $variables = [])
{
    $body = is_array($parts) ? implode($parts) . "--B--\r\n" : $parts;
    exchange($title, $action, $variables + ['CONTENT_TYPE' => 'multipart/form-data; boundary=B'], $body, $settings);
}

$logged = ['display_errors=0', 'log_errors=1'];

exchange('query', 'variables', ['QUERY_STRING' => 'a[]=1&a[x][]=2&b.c=%zz+%41&&d&=e&+f[=g&h[ i]=j&0=k&l%00m=n&..Host-x=1&__Host-y=2']);
exchange('separators', 'variables', ['QUERY_STRING' => 'a=1;b=2&c=3'], 'a=1;b=2&c=3', ['arg_separator.input=";&"']);
exchange('cookies', 'variables', ['HTTP_COOKIE' => 'a=1; a=2;b[x]=3; b[x]=4;  c d=e+f%20g; %68=i; j; =k; l=m=n ; ._Secure-o=p']);
$all = ['QUERY_STRING' => 'a[x]=get&b=get', 'HTTP_COOKIE' => 'b=cookie'];
exchange('merged', 'variables', $all, 'a[y]=post&b[]=post&c=%00%ff');
exchange('request_order', 'variables', $all, 'b=post', ['request_order=PG']);
exchange('variables_order', 'variables', $all, 'b=post', ['variables_order=CS']);
exchange('type in capitals', 'variables', ['CONTENT_TYPE' => 'Application/X-WWW-Form-Urlencoded; charset=x'], 'a=1');
exchange('JSON', 'variables', ['CONTENT_TYPE' => 'application/json'], '{"a":1}');
exchange('PUT', 'variables', ['REQUEST_METHOD' => 'PUT'], 'a=1');
exchange('longer than it says', 'variables', ['CONTENT_LENGTH' => 3], 'a=1&b=2');
exchange('shorter than it says', 'variables', ['CONTENT_LENGTH' => 30], 'a=1&b=2');
exchange('not read', 'variables', [], 'a=1', ['enable_post_data_reading=0']);
exchange('too many', 'variables', ['QUERY_STRING' => 'a&b&c&d', 'HTTP_COOKIE' => 'a;b;c;d'], 'a&b&c&d', ['max_input_vars=2']);
exchange('too deep', 'variables', ['QUERY_STRING' => 'a[b]=1&a[b][c][d]=2&e=3'], null, ['max_input_nesting_level=2']);
exchange('too deep, logged', 'variables', ['QUERY_STRING' => 'a[b][c][d]=2'], null, ['max_input_nesting_level=2', ...$logged]);
exchange('too large', 'variables', [], 'a=12345', ['post_max_size=5', ...$logged]);
exchange('server', 'server', ['PATH_INFO' => '/x/y', 'HTTP_AUTHORIZATION' => 'Basic YTpiOmM=', 'HTTP_X_MY_HEADER' => 'v'], 'a=1');
exchange('digest', 'server', ['HTTP_AUTHORIZATION' => 'Digest a="b"']);
exchange('filters', 'filters', ['QUERY_STRING' => 'n=12&l[]=1&l[]=x', 'HTTP_COOKIE' => 'c=%3Cb%3E']);

$file = part('name="f"; filename="a.txt"', '0123456789', "Content-Type: text/plain; charset=x\r\n");
upload('uploads', [
    part('name="a[]"', "x\r\ny"), part('name=b', ''), part("name='c;\\'d'", "--B-\r"), $file,
    part('name="g[]"; filename="C:\\dir\\b \\"c\\".bin"', implode(array_map('chr', range(0, 255)))),
    part('name="g[]"; filename=""', '', "Content-Type: application/octet-stream\r\n"),
    part('name="h.i[j][k]"; filename="../up/é.txt"', ''), part('filename="unnamed"', 'x'), part('name="f"', 'shadow'),
    "--B\r\nX: no disposition\r\n\r\nx\r\n", "--B\r\ncontent-disposition: form-data;\r\n NAME=\"folded\"\r\n\r\nx\r\n",
]);
upload('large', [part('name="f"; filename="a"', str_repeat("\r\n--", 100000)), part('name="after"', '1')]);
upload('line feeds', str_replace("\r", '', "preamble\n$file--B--\n"));
upload('broken off', part('name="a"', '1') . substr($file, 0, -5));
upload('field broken off', substr(part('name="a"', '12345'), 0, -4));
upload('brackets', [part('name="a]"; filename="a"', 'x'), $file]);
upload('garbled', [part('name="a"', '1'), part('size=1', 'x'), $file], $logged);
upload('file too large', [$file, part('name="g"; filename="b"', '123')], ['upload_max_filesize=5']);
upload("form's limit", [part('name="MAX_FILE_SIZE"', '5'), $file]);
upload('too many files', [part('name="e"; filename=""', ''), $file, part('name="g"; filename="b"', ''), part('name="a"', '1')], ['max_file_uploads=1', ...$logged]);
upload('too many fields', array_map(fn($name) => part("name=$name", '1'), ['a', 'b', 'c', 'd']), ['max_input_vars=2', ...$logged]);
upload('too many parts', array_map(fn($name) => part("name=$name", '1'), ['a', 'b', 'c']), ['max_multipart_body_parts=2', ...$logged]);
upload('uploads off', [$file, part('name="a"', '1')], ['file_uploads=0']);
upload('no boundary', [$file], $logged, variables: ['CONTENT_TYPE' => 'multipart/form-data']);
upload('open boundary', [$file], $logged, variables: ['CONTENT_TYPE' => 'multipart/form-data; boundary="B']);
upload('move', [$file], action: 'move');
upload('fatal with an upload', [$file], $logged, 'fatal');
upload('parsed later', [$file, part('name="a"', '1')], [], 'parse', ['REQUEST_METHOD' => 'PUT']);
exchange('parsed later, too many', 'parse', ['REQUEST_METHOD' => 'PUT'], 'a&b&c&d');
exchange('parsed later, JSON', 'parse', ['CONTENT_TYPE' => 'application/JSON; x'], '{}');

exchange('no body', 'nothing');
exchange('other defaults', 'nothing', [], null, ['expose_php=0', 'default_mimetype=application/json']);
exchange('headers', 'headers');
exchange('HEAD', 'headers', ['REQUEST_METHOD' => 'HEAD']);
exchange('setting cookies', 'cookies');
exchange('too late', 'late');
exchange('callback', 'callback');
foreach (['Location: /a', 'HTTP/1.1 201 Made|Location: /a', 'HTTP/1.1 404 Lost|Location: /a', 'WWW-Authenticate: Basic', 'HTTP/1.1 200 Fine',
    'Status: 410 Gone', 'HTTP/1.1 304 Not Modified', 'Content-Type: image/png', 'content-type:text/plain', 'Content-Type: text/css; charset=x'] as $lines) {
    exchange($lines, 'send', ['LINES' => $lines], null, ['expose_php=0']);
}
foreach ([204, 413, 422, 599] as $code) {
    exchange("code $code", 'code', ['CODE' => $code]);
}
exchange('exception, shown', 'fatal');
exchange('exception, logged', 'fatal', [], null, $logged);
exchange('memory', 'memory', [], null, ['display_errors=0', 'memory_limit=8M']);
exchange('compressed', 'nothing', ['HTTP_ACCEPT_ENCODING' => 'gzip', 'REQUEST_METHOD' => 'HEAD'], null, ['output_handler=ob_gzhandler']);

$session = ['HTTP_COOKIE' => 'PHPSESSID=abc'];
exchange('new session', 'session');
exchange('chosen session', 'session', $session);
exchange('resumed session', 'session', $session, null, ['session.cache_limiter=', 'session.auto_start=1']);
exchange('session after a fatal error', 'session', $session + ['THEN' => 'die'], null, ['display_errors=0']);
exchange('new ID', 'session', $session + ['THEN' => 'regenerate'], null, ['session.cookie_lifetime=9999999', 'session.cookie_domain=example.org',
    'session.cookie_secure=1', 'session.cookie_httponly=1', 'session.cookie_samesite=Strict']);
exchange('partitioned', 'session', [], null, ['session.cookie_secure=1', 'session.cookie_partitioned=1']);
exchange('strict mode', 'session', $session, null, ['session.use_strict_mode=1']);
exchange('ID with a path', 'session', ['HTTP_COOKIE' => 'PHPSESSID=../x'], null, $logged);
exchange('ID with markup', 'session', ['HTTP_COOKIE' => 'PHPSESSID=<b>']);
exchange('ID in an array', 'session', ['HTTP_COOKIE' => 'PHPSESSID[]=abc']);
exchange('ID in a query', 'session', ['QUERY_STRING' => 'PHPSESSID=def']);
exchange('ID in links', 'session', ['QUERY_STRING' => 'PHPSESSID=def', 'THEN' => 'link'], null, ['session.use_only_cookies=0', 'session.use_trans_sid=1', 'error_reporting=E_WARNING']);
foreach (['public', 'private', 'private_no_expire'] as $limiter) {
    exchange("$limiter caching", 'session', $session, null, ["session.cache_limiter=$limiter"]);
}

array_map('unlink', glob("$folder/*"));
rmdir($folder);
