--TEST--
Tokens of every state of the lexer, with and without TOKEN_PARSE
--FILE--
<?php
$code = <<<'CODE'
a<?= 1 ?>
<?php #[A] enum B: int {} enum(0x1F, 1_0.e3, 9223372036854775808); /** d */ yield /* c */ from $a?->list;
X::class(array: &$b & 1, ( int ) namespace\c\d); private(set) "$a[0] $a[-b] $a->b ${c} ${c[1]} {$d} \$" . b'x' . `$e`;
<<<A
  x $y
  A . <<<'B'
 B; __halt_compiler(); rest <?php
CODE;
foreach (token_get_all($code) as $token) {
    echo is_array($token) ? substr(token_name($token[0]), 2) . strlen($token[1]) . "@$token[2]" : $token, ' ';
}
echo "\n";
class Word extends PhpToken {}
foreach (Word::tokenize('<?php A::list(new: 1);', TOKEN_PARSE) as $token) {
    echo $token::class, " $token->pos ", $token->getTokenName(), ' ', (int) $token->is([T_STRING, ';']), "\n";
}
try { token_get_all("<?php\n\nfoo(;", TOKEN_PARSE); } catch (ParseError $error) { echo $error->getMessage(), $error->getLine(), "\n"; }
highlight_string("<b><?php echo \"a\$b\" . 1; // c\n");
--EXPECT--
INLINE_HTML1@1 OPEN_TAG_WITH_ECHO3@1 WHITESPACE1@1 LNUMBER1@1 WHITESPACE1@1 CLOSE_TAG3@1 OPEN_TAG6@2 ATTRIBUTE2@2 STRING1@2 ] WHITESPACE1@2 ENUM4@2 WHITESPACE1@2 STRING1@2 : WHITESPACE1@2 STRING3@2 WHITESPACE1@2 { } WHITESPACE1@2 STRING4@2 ( LNUMBER4@2 , WHITESPACE1@2 DNUMBER6@2 , WHITESPACE1@2 DNUMBER19@2 ) ; WHITESPACE1@2 DOC_COMMENT8@2 WHITESPACE1@2 YIELD_FROM18@2 WHITESPACE1@2 VARIABLE2@2 NULLSAFE_OBJECT_OPERATOR3@2 STRING4@2 ; WHITESPACE1@2 STRING1@3 DOUBLE_COLON2@3 CLASS5@3 ( ARRAY5@3 : WHITESPACE1@3 AMPERSAND_FOLLOWED_BY_VAR_OR_VARARG1@3 VARIABLE2@3 WHITESPACE1@3 AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG1@3 WHITESPACE1@3 LNUMBER1@3 , WHITESPACE1@3 INT_CAST7@3 WHITESPACE1@3 NAME_RELATIVE13@3 ) ; WHITESPACE1@3 PRIVATE_SET12@3 WHITESPACE1@3 " VARIABLE2@3 [ NUM_STRING1@3 ] ENCAPSED_AND_WHITESPACE1@3 VARIABLE2@3 [ - STRING1@3 ] ENCAPSED_AND_WHITESPACE1@3 VARIABLE2@3 OBJECT_OPERATOR2@3 STRING1@3 ENCAPSED_AND_WHITESPACE1@3 DOLLAR_OPEN_CURLY_BRACES2@3 STRING_VARNAME1@3 } ENCAPSED_AND_WHITESPACE1@3 DOLLAR_OPEN_CURLY_BRACES2@3 STRING_VARNAME1@3 [ LNUMBER1@3 ] } ENCAPSED_AND_WHITESPACE1@3 CURLY_OPEN1@3 VARIABLE2@3 } ENCAPSED_AND_WHITESPACE3@3 " WHITESPACE1@3 . WHITESPACE1@3 CONSTANT_ENCAPSED_STRING4@3 WHITESPACE1@3 . WHITESPACE1@3 ` VARIABLE2@3 ` ; WHITESPACE1@3 START_HEREDOC5@4 ENCAPSED_AND_WHITESPACE4@5 VARIABLE2@5 ENCAPSED_AND_WHITESPACE1@5 END_HEREDOC3@6 WHITESPACE1@6 . WHITESPACE1@6 START_HEREDOC7@6 END_HEREDOC2@7 ; WHITESPACE1@7 HALT_COMPILER15@7 ( ) ; INLINE_HTML11@7 
Word 0 T_OPEN_TAG 0
Word 6 T_STRING 1
Word 7 T_DOUBLE_COLON 0
Word 9 T_STRING 1
Word 13 ( 0
Word 14 T_STRING 1
Word 17 : 0
Word 18 T_WHITESPACE 0
Word 19 T_LNUMBER 0
Word 20 ) 0
Word 21 ; 1
syntax error, unexpected token ";"3
<pre><code style="color: #000000">&lt;b&gt;<span style="color: #0000BB">&lt;?php </span><span style="color: #007700">echo </span><span style="color: #DD0000">"a</span><span style="color: #0000BB">$b</span><span style="color: #DD0000">" </span><span style="color: #007700">. </span><span style="color: #0000BB">1</span><span style="color: #007700">; </span><span style="color: #FF8000">// c
</span></code></pre>