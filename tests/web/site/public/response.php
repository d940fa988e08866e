<?php
switch ($_SERVER['PATH_INFO']) {
    case '/redirect':
        header('Location: /elsewhere?a=b');
        break;
    case '/cookies':
        setcookie('a', 'b c;', ['path' => '/', 'httponly' => true, 'samesite' => 'Lax']);
        setrawcookie('raw', 'x%20');
        setcookie('gone', '');
        header('X-List: 1');
        header('X-List: 2', false);
        header('Content-Type: text/plain');
        echo 'cookies';
        break;
    case '/status':
        header('HTTP/1.1 418 Short and Stout');
        header('Content-Length: 3');
        header_remove('X-Powered-By');
        echo 'tea';
        break;
    case '/empty':
        http_response_code(204);
        break;
    case '/newline':
        header("X-A: 1\r\nX-Injected: 2");
        echo error_get_last()['message'];
        break;
    case '/flush':
        echo 'early ';
        flush();
        header('X-Late: 1');
        var_dump(headers_sent());
        break;
    case '/shown-exception':
        ini_set('display_errors', '1');
    case '/late-exception':
        echo 'some output';
    case '/exception':
        throw new LogicException('<uncaught>');
}
