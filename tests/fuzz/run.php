<?php
// Runs the programs in a JSON list on standard input, and prints each one's output as a line, after `=` and in base64.

require __DIR__ . '/harness.php';

foreach (json_decode(stream_get_contents(STDIN)) as $_program) {
    eval(start($_program));
    echo '=' . base64_encode(finish()), "\n";
}
