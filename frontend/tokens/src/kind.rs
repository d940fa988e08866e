//! The kinds of token.

/// Expands `$consumer!` over the named kinds in the order of their numbers, each with its spelling or its description.
#[macro_export]
macro_rules! with_kinds {
    ($consumer:ident) => { $consumer! {
        T_LNUMBER "integer", T_DNUMBER "floating-point number", T_STRING "identifier",
        T_NAME_FULLY_QUALIFIED "fully qualified name", T_NAME_RELATIVE "namespace-relative name",
        T_NAME_QUALIFIED "namespaced name", T_VARIABLE "variable", T_INLINE_HTML "T_INLINE_HTML",
        T_ENCAPSED_AND_WHITESPACE "string content", T_CONSTANT_ENCAPSED_STRING "quoted string",
        T_STRING_VARNAME "variable name", T_NUM_STRING "number", T_INCLUDE "include", T_INCLUDE_ONCE "include_once",
        T_EVAL "eval", T_REQUIRE "require", T_REQUIRE_ONCE "require_once", T_LOGICAL_OR "or", T_LOGICAL_XOR "xor",
        T_LOGICAL_AND "and", T_PRINT "print", T_YIELD "yield", T_YIELD_FROM "yield from", T_INSTANCEOF "instanceof",
        T_NEW "new", T_CLONE "clone", T_EXIT "exit", T_IF "if", T_ELSEIF "elseif", T_ELSE "else", T_ENDIF "endif",
        T_ECHO "echo", T_DO "do", T_WHILE "while", T_ENDWHILE "endwhile", T_FOR "for", T_ENDFOR "endfor",
        T_FOREACH "foreach", T_ENDFOREACH "endforeach", T_DECLARE "declare", T_ENDDECLARE "enddeclare", T_AS "as",
        T_SWITCH "switch", T_ENDSWITCH "endswitch", T_CASE "case", T_DEFAULT "default", T_MATCH "match",
        T_BREAK "break", T_CONTINUE "continue", T_GOTO "goto", T_FUNCTION "function", T_FN "fn", T_CONST "const",
        T_RETURN "return", T_TRY "try", T_CATCH "catch", T_FINALLY "finally", T_THROW "throw", T_USE "use",
        T_INSTEADOF "insteadof", T_GLOBAL "global", T_STATIC "static", T_ABSTRACT "abstract", T_FINAL "final",
        T_PRIVATE "private", T_PROTECTED "protected", T_PUBLIC "public", T_PRIVATE_SET "private(set)",
        T_PROTECTED_SET "protected(set)", T_PUBLIC_SET "public(set)", T_READONLY "readonly", T_VAR "var",
        T_UNSET "unset", T_ISSET "isset", T_EMPTY "empty", T_HALT_COMPILER "__halt_compiler", T_CLASS "class",
        T_TRAIT "trait", T_INTERFACE "interface", T_ENUM "enum", T_EXTENDS "extends", T_IMPLEMENTS "implements",
        T_NAMESPACE "namespace", T_LIST "list", T_ARRAY "array", T_CALLABLE "callable", T_LINE "__LINE__",
        T_FILE "__FILE__", T_DIR "__DIR__", T_CLASS_C "__CLASS__", T_TRAIT_C "__TRAIT__", T_METHOD_C "__METHOD__",
        T_FUNC_C "__FUNCTION__", T_PROPERTY_C "__PROPERTY__", T_NS_C "__NAMESPACE__", T_ATTRIBUTE "#[",
        T_PLUS_EQUAL "+=", T_MINUS_EQUAL "-=", T_MUL_EQUAL "*=", T_DIV_EQUAL "/=", T_CONCAT_EQUAL ".=",
        T_MOD_EQUAL "%=", T_AND_EQUAL "&=", T_OR_EQUAL "|=", T_XOR_EQUAL "^=", T_SL_EQUAL "<<=", T_SR_EQUAL ">>=",
        T_COALESCE_EQUAL "??=", T_BOOLEAN_OR "||", T_BOOLEAN_AND "&&", T_IS_EQUAL "==", T_IS_NOT_EQUAL "!=",
        T_IS_IDENTICAL "===", T_IS_NOT_IDENTICAL "!==", T_IS_SMALLER_OR_EQUAL "<=", T_IS_GREATER_OR_EQUAL ">=",
        T_SPACESHIP "<=>", T_SL "<<", T_SR ">>", T_INC "++", T_DEC "--", T_INT_CAST "(int)", T_DOUBLE_CAST "(float)",
        T_STRING_CAST "(string)", T_ARRAY_CAST "(array)", T_OBJECT_CAST "(object)", T_BOOL_CAST "(bool)",
        T_UNSET_CAST "(unset)", T_VOID_CAST "(void)", T_OBJECT_OPERATOR "->", T_NULLSAFE_OBJECT_OPERATOR "?->",
        T_DOUBLE_ARROW "=>", T_COMMENT "comment", T_DOC_COMMENT "doc comment", T_OPEN_TAG "open tag",
        T_OPEN_TAG_WITH_ECHO "<?=", T_CLOSE_TAG "close tag", T_WHITESPACE "whitespace",
        T_START_HEREDOC "heredoc start", T_END_HEREDOC "heredoc end", T_DOLLAR_OPEN_CURLY_BRACES "${",
        T_CURLY_OPEN "{$", T_DOUBLE_COLON "::", T_NS_SEPARATOR "\\", T_ELLIPSIS "...", T_COALESCE "??", T_POW "**",
        T_POW_EQUAL "**=", T_PIPE "|>", T_AMPERSAND_FOLLOWED_BY_VAR_OR_VARARG "&",
        T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG "&", T_BAD_CHARACTER "invalid character",
    } };
}

/// A token's number in PHP: one of the `T_*` constants, or the byte of a one-character token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind(pub u16);

const FIRST_NAMED: u16 = 260;

macro_rules! declare_kinds {
    ($($name:ident $text:literal,)*) => {
        #[allow(non_camel_case_types)]
        enum Position { $($name,)* }

        impl Kind {
            $(pub const $name: Self = Self(FIRST_NAMED + Position::$name as u16);)*
        }

        const NAMED: &[(&str, &str)] = &[$((stringify!($name), $text)),*];
    };
}

with_kinds!(declare_kinds);

impl Kind {
    pub(crate) const END: Self = Self(0);

    /// The kind of a one-character token.
    pub const fn of(byte: u8) -> Self {
        Self(byte as u16)
    }

    pub(crate) fn named() -> impl Iterator<Item = Self> {
        (FIRST_NAMED..).take(NAMED.len()).map(Self)
    }

    fn row(self) -> Option<&'static (&'static str, &'static str)> {
        NAMED.get(usize::from(self.0.checked_sub(FIRST_NAMED)?))
    }

    /// The name of its constant.
    pub fn name(self) -> Option<&'static str> {
        self.row().map(|(name, _)| *name)
    }

    /// The spelling of a named kind, or a description if its text varies.
    pub(crate) fn text(self) -> &'static str {
        self.row().map_or("", |(_, text)| text)
    }

    pub(crate) fn has_varying_text(self) -> bool {
        (Self::T_LNUMBER..=Self::T_NUM_STRING).contains(&self)
            || matches!(self, Self::T_START_HEREDOC | Self::T_END_HEREDOC)
    }

    /// Whether the grammar never sees it.
    pub fn is_ignorable(self) -> bool {
        matches!(self, Self::T_WHITESPACE | Self::T_COMMENT | Self::T_DOC_COMMENT | Self::T_OPEN_TAG)
    }

    pub(crate) fn keyword(word: &[u8]) -> Option<Self> {
        let mut keywords = (Self::T_INCLUDE.0..=Self::T_NS_C.0).map(Self);
        let found = keywords.find(|kind| kind.text().as_bytes().eq_ignore_ascii_case(word));
        found.or(word.eq_ignore_ascii_case(b"die").then_some(Self::T_EXIT))
    }
}
