//! PHP source as a list of tokens, and the functions that print it back.

#![forbid(unsafe_code)]

mod highlight;
mod token_class;

use phpc_core::ini::access;
use phpc_core::prelude::*;
use phpc_tokens::{Kind, Level, Lexer, Token, check_syntax, count_lines};

php_extension!("tokenizer");

macro_rules! kind_constants {
    ($($name:ident $text:literal,)*) => {
        php_constants! { $(const $name: i64 = Kind::$name.0 as i64;)* }
    };
}

phpc_tokens::with_kinds!(kind_constants);

php_constants! {
    const T_PAAMAYIM_NEKUDOTAYIM: i64 = T_DOUBLE_COLON;
    const TOKEN_PARSE: i64 = 1;
}

ini_settings! {
    static SHORT_OPEN_TAG = "short_open_tag", "1", access = access::PER_DIRECTORY | access::SYSTEM;
}

fn lex(code: &[u8]) -> Lexer<'_> {
    Lexer::new(code, SHORT_OPEN_TAG.flag())
}

/// Each token with its line.
fn tokenize<'a>(ctx: &mut Ctx, code: &'a [u8], flags: i64) -> Result<impl Iterator<Item = (Token, i64)> + use<'a>> {
    let mut tokens: Vec<_> = lex(code).collect();
    if flags & TOKEN_PARSE != 0
        && let Err(error) = check_syntax(code, &mut tokens)
    {
        let class = if error.level == Level::Thrown { &COMPILE_ERROR } else { &PARSE_ERROR };
        let exception = ctx.new_exception(class.class(), Str::from(&error.message[..]))?;
        let line = Value::Int(1 + count_lines(&code[..error.offset]) as i64);
        for (property, value) in [("file", Str::new().into()), ("line", line)] {
            ctx.write_property(&exception, &property.into(), value, Some(ERROR.class()))?;
        }
        return Err(ctx.throw_object(exception));
    }
    Ok(tokens.into_iter().scan(1, move |line, token| {
        let start_line = *line;
        *line += count_lines(token.text(code)) as i64;
        Some((token, start_line))
    }))
}

#[php_function("token_get_all(string $code, int $flags = 0): array")]
fn token_get_all(ctx: &mut Ctx, code: &[u8], flags: i64) -> Result<Array> {
    let entry = |(token, line): (Token, i64)| {
        let text = Value::from(Str::from(token.text(code)));
        match token.kind.name() {
            Some(_) => Array::from(vec![Value::Int(token.kind.0.into()), text, Value::Int(line)]).into(),
            None => text,
        }
    };
    Ok(tokenize(ctx, code, flags)?.map(entry).collect())
}

fn kind_name(id: i64) -> Option<&'static str> {
    Kind(id.try_into().ok()?).name()
}

#[php_function("token_name(int $id): string")]
fn token_name(id: i64) -> &'static str {
    kind_name(id).unwrap_or("UNKNOWN")
}
