<?php
// What exchanges.php asks for.

function show($label, $value)
{
    echo $label, ' ', json_encode($value, JSON_UNESCAPED_SLASHES | JSON_INVALID_UTF8_SUBSTITUTE), "\n";
}

/** Puts a checksum of each upload in place of its random path. */
function files($files)
{
    array_walk_recursive($files, function (&$value) {
        $value = is_string($value) && is_uploaded_file($value) ? 'crc ' . hash_file('crc32b', $value) : $value;
    });
    return $files;
}

switch (getenv('ACTION')) {
    case 'variables':
        $input = file_get_contents('php://input');
        foreach (array_filter(['get' => $_GET, 'post' => $_POST, 'cookie' => $_COOKIE, 'files' => files($_FILES), 'request' => $_REQUEST, 'input' => $input]) as $label => $value) {
            show($label, $value);
        }
        echo $input === file_get_contents('php://input') ? '' : "read only once\n";
        break;
    case 'server':
        [$server, $headers] = [$_SERVER, getallheaders()];
        ksort($server);
        ksort($headers);
        show('server', array_filter($server, fn($name) => preg_match('/^(PHP_|HTTP_|arg)/', $name), ARRAY_FILTER_USE_KEY));
        show('headers', $headers);
        show('platform', [PHP_SAPI, php_sapi_name(), defined('STDIN'), isset($argv), getcwd(), is_int($_SERVER['REQUEST_TIME'])]);
        show('settings', array_map('ini_get', ['html_errors', 'implicit_flush', 'max_execution_time']));
        break;
    case 'filters':
        $_GET['n'] = 'changed';
        show('filters', [filter_input(INPUT_GET, 'n', FILTER_VALIDATE_INT), filter_input(INPUT_POST, 'n'), filter_has_var(INPUT_COOKIE, 'c'),
            filter_input(INPUT_COOKIE, 'c', FILTER_SANITIZE_SPECIAL_CHARS),
            filter_input_array(INPUT_GET, ['l' => ['filter' => FILTER_VALIDATE_INT, 'flags' => FILTER_REQUIRE_ARRAY]]), filter_input_array(INPUT_POST)]);
        break;
    case 'move':
        [$from, $to] = [$_FILES['f']['tmp_name'], sys_get_temp_dir() . '/moved'];
        show('refused', [move_uploaded_file(__FILE__, $to), @move_uploaded_file($from, "$to/absent/x"), is_uploaded_file($from)]);
        show('moved', [move_uploaded_file($from, $to), is_uploaded_file($from), file_get_contents($to), (fileperms($to) & 0777) === (0666 & ~umask())]);
        break;
    case 'parse':
        try {
            [$fields, $files] = request_parse_body(['max_input_vars' => 2]);
            show('parsed', [$_POST, $fields, files($files)]);
        } catch (Exception $exception) {
            show($exception::class, $exception->getMessage());
        }
        break;
    case 'headers':
        ob_start();
        header('A: 1');
        header('a: 2', false);
        header('B: 1');
        header("b:2 \r\n");
        header('C: 1');
        header('CC: 1', true, 202);
        header_remove('c');
        header_remove('X-Powered-By');
        header("D: 1\r\nE: 2");
        header("D: \0");
        show('list', [headers_list(), apache_response_headers(), headers_sent(), http_response_code()]);
        break;
    case 'cookies':
        setcookie('a', 'b c+é;');
        setrawcookie('a', 'b+%');
        setcookie('gone', '', 5, '/');
        setcookie('old', 'x', 86400 * 59 + 3723, '/p', 'example.org', true, true);
        setcookie('new', 'x', ['expires' => 99999999999, 'SameSite' => 'Lax', 'secure' => true, 'partitioned' => true]);
        break;
    case 'late':
        echo "body\n";
        header('A: 1');
        show('late', [setcookie('a', 'b'), http_response_code(404), headers_sent($file, $line), $line, headers_list()]);
        break;
    case 'callback':
        header_register_callback(fn() => header('Seen: ' . count(headers_list()), true, 418));
        break;
    case 'send':
        array_map('header', explode('|', getenv('LINES')));
        break;
    case 'code':
        http_response_code(getenv('CODE'));
        break;
    case 'session':
        $started = session_status() === PHP_SESSION_ACTIVE || session_start();
        $_SESSION['visits'] = ($_SESSION['visits'] ?? 0) + 1;
        match (getenv('THEN')) {
            'die' => undefined(),
            'regenerate' => session_regenerate_id(true),
            'link' => print('<a href="/x?y#z">a</a><a href="//example.org/">b</a><form></form>' . SID),
            false => null,
        };
        show('session', [$started, session_id(), $_SESSION]);
        break;
    case 'fatal':
        throw new Exception('<b>');
    case 'memory':
        for ($list = [];; $list[] = str_repeat('x', 100000));
}
