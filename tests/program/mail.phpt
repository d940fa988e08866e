--TEST--
mail pipes a message to sendmail_path, and lets no text start a header of its own
--INI--
sendmail_path=cat
mail.mixed_lf_and_crlf=1
--FILE--
<?php
var_dump(mail("to@example.org\nBcc: x", 'subject ', 'body', ['Reply-To' => 'me@example.org']));
var_dump(@mail('to', 'subject', 'body', "A: b\n\nbody"));
foreach ([['a'], ['to' => 'a'], ['Cc' => ['a']], ['A' => [1]], ['A:' => 'b'], ['A' => "b\r\nBcc: x"], ['A' => "b\nc"]] as $headers) {
    try { mail('to', 'subject', 'body', $headers); } catch (Error $error) { echo $error->getMessage(), "\n"; }
}
--EXPECT--
To: to@example.org Bcc: x
Subject: subject
Reply-To: me@example.org

body
bool(true)
bool(false)
Header name cannot be numeric, 0 given
The additional headers cannot contain the "To" header
Header "cc" must be of type string, array given
Header "A" must only contain values of type string, int found
Header name "A:" contains invalid characters
Header "A" contains CRLF characters that are used as a line separator and are not allowed in the header
Header "A" contains LF character that is not allowed in the header
