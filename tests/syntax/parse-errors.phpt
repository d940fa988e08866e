--TEST--
Syntax errors have PHP's words and line
--FILE--
<?php
$sources = [
    'echo 1 2;', 'f(1,,2);', "if (1) {\n\n", "f(\n];", '}', 'class {}', 'class A { if }', 'function exit() {}',
    '1 < 2 < 3;', 'use A\{};', '"$a[ 1]";', "'a' \"a string that is too long to be shown whole\";", "\x01", '09;',
    '"\u{110000}";', "<<<A\n a\n  A;", "<<<A\n\ta\n A;", '/* open', '(real) 1;', 'new A->b;', 'for (1; 2 3', '$a = ;',
    'class A { public public $a; }', 'final abstract class B {}', 'function f() { __halt_compiler(); }',
];
foreach ($sources as $source) {
    try {
        eval($source);
    } catch (CompileError $error) {
        echo $error::class, ' ', $error->getLine(), ': ', $error->getMessage(), "\n";
    }
}
--EXPECT--
ParseError 1: syntax error, unexpected integer "2", expecting "," or ";"
ParseError 1: syntax error, unexpected token ",", expecting ")"
ParseError 3: Unclosed '{' on line 1
ParseError 2: Unclosed '(' on line 1 does not match ']'
ParseError 1: Unmatched '}'
ParseError 1: syntax error, unexpected token "{", expecting identifier
ParseError 1: syntax error, unexpected token "if", expecting "function"
ParseError 1: syntax error, unexpected token "exit", expecting "("
ParseError 1: syntax error, unexpected token "<"
ParseError 1: syntax error, unexpected token "}", expecting identifier or namespaced name or "function" or "const"
ParseError 1: syntax error, unexpected string content "", expecting "-" or identifier or variable or number
ParseError 1: syntax error, unexpected double-quoted string "a string that is too long to b..."
ParseError 1: syntax error, unexpected character 0x01, expecting end of file
ParseError 1: Invalid numeric literal
ParseError 1: Invalid UTF-8 codepoint escape sequence: Codepoint too large
ParseError 2: Invalid body indentation level (expecting an indentation level of at least 2)
ParseError 2: Invalid indentation - tabs and spaces cannot be mixed
ParseError 1: Unterminated comment starting line 1
ParseError 1: The (real) cast has been removed, use (float) instead
ParseError 1: syntax error, unexpected token "->"
ParseError 1: syntax error, unexpected integer "3", expecting ";"
ParseError 1: syntax error, unexpected token ";"
CompileError 1: Multiple access type modifiers are not allowed
CompileError 1: Cannot use the final modifier on an abstract class
CompileError 1: __HALT_COMPILER() can only be used from the outermost scope
