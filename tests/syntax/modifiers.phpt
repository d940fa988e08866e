--TEST--
Mistakes that PHP's parser throws, in the compiler and in the tokenizer
--FILE--
<?php
$sources = [
    'class A { public private $a; }',
    "class A { static\nstatic\nfunction f() {} }",
    'final abstract class A {}',
    'new final class {};',
    'class A { function __construct(abstract $a) {} }',
    'class A { readonly const B = 1; }',
    'class A { use T { f as private(set); } }',
    'class A { public $a { static get => 1; } }',
    'if (1) { __halt_compiler(); }',
    'array($a) = [1];',
    'if (1) function f() {}',
];
foreach ($sources as $source) {
    foreach ([fn() => eval($source), fn() => token_get_all("<?php $source", TOKEN_PARSE)] as $read) {
        try {
            $read();
        } catch (CompileError $error) {
            echo $error::class, ' ', $error->getLine(), ': ', $error->getMessage(), "\n";
        }
    }
}
--EXPECT--
CompileError 1: Multiple access type modifiers are not allowed
CompileError 1: Multiple access type modifiers are not allowed
CompileError 3: Multiple static modifiers are not allowed
CompileError 3: Multiple static modifiers are not allowed
CompileError 1: Cannot use the final modifier on an abstract class
CompileError 1: Cannot use the final modifier on an abstract class
CompileError 1: Cannot use the final modifier on an anonymous class
CompileError 1: Cannot use the final modifier on an anonymous class
CompileError 1: Cannot use the abstract modifier on a parameter
CompileError 1: Cannot use the abstract modifier on a parameter
CompileError 1: Cannot use the readonly modifier on a class constant
CompileError 1: Cannot use the readonly modifier on a class constant
CompileError 1: Cannot use the private(set) modifier on a method
CompileError 1: Cannot use the private(set) modifier on a method
CompileError 1: Cannot use the static modifier on a property hook
CompileError 1: Cannot use the static modifier on a property hook
CompileError 1: __HALT_COMPILER() can only be used from the outermost scope
CompileError 1: __HALT_COMPILER() can only be used from the outermost scope
ParseError 1: syntax error, unexpected token "="
ParseError 1: syntax error, unexpected token "="
ParseError 1: syntax error, unexpected identifier "f", expecting "("
ParseError 1: syntax error, unexpected identifier "f", expecting "("
