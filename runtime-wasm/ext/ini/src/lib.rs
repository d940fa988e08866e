//! Reading ini files.

#![forbid(unsafe_code)]

mod browsers;
mod scanner;
mod values;

use phpc_core::prelude::*;

use crate::scanner::{Fault, Parsed, Parser};

php_constants! {
    const INI_SCANNER_NORMAL: i64 = 0;
    const INI_SCANNER_RAW: i64 = 1;
    const INI_SCANNER_TYPED: i64 = 2;
}

fn symbol(name: Str) -> Key {
    Key::integer_in(&name).map_or(Key::Str(name), Key::Int)
}

/// As in `name[offset] = value`, where an empty offset appends.
fn set_element(entries: &mut Array, name: Str, offset: Str, value: Value) {
    let entry = entries.entry(&symbol(name));
    let mut elements = if let Value::Array(elements) = entry.take() { elements } else { Array::new() };
    if offset.is_empty() {
        elements.try_push(value);
    } else {
        elements.set(&symbol(offset), value);
    }
    entry.set(elements.into());
}

impl Parser<'_> {
    fn file(&mut self, keeps_sections: bool) -> Parsed<Array> {
        let (mut all, mut section) = (Array::new(), None::<(Key, Array)>);
        loop {
            // To PHP, spaces before a bracket are the name of an array.
            let is_indented =
                self.rest.starts_with(b" ") && self.rest.iter().find(|&&byte| byte != b' ') == Some(&b'[');
            self.skip_blanks();
            let entries = section.as_mut().map_or(&mut all, |(_, entries)| entries);
            match self.peek() {
                None => break,
                Some(b'\r' | b'\n' | b';') => self.skip_line(),
                Some(b'[') if !is_indented => {
                    let name = self.section_name()?;
                    if keeps_sections && let Some((name, entries)) = section.replace((symbol(name), Array::new())) {
                        all.set(&name, entries.into());
                    }
                }
                Some(_) => {
                    let name = self.label()?;
                    let offset = self.eat(b'[').then(|| self.offset()).transpose()?;
                    self.skip_blanks();
                    match (self.eat(b'='), offset) {
                        (true, Some(offset)) => set_element(entries, name, offset, self.value()?),
                        (true, None) => entries.set(&symbol(name), self.value()?),
                        (false, Some(_)) => return Err(self.unexpected_statement(", expecting '='")),
                        (false, None) => {}
                    }
                }
            }
        }
        if let Some((name, entries)) = section {
            all.set(&name, entries.into());
        }
        Ok(all)
    }
}

fn parse(ctx: &mut Ctx, text: &[u8], source: &[u8], keeps_sections: bool, mode: i64) -> Result<Option<Array>> {
    if !(INI_SCANNER_NORMAL..=INI_SCANNER_TYPED).contains(&mode) {
        return ctx.warning("Invalid scanner mode").map(|()| None);
    }
    let mut parser = Parser::new(ctx, text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text), mode);
    match parser.file(keeps_sections) {
        Ok(entries) => Ok(Some(entries)),
        Err(Fault::Thrown) => Err(Thrown),
        Err(Fault::Syntax(complaint)) => {
            let line = parser.line();
            ctx.warning(text!("syntax error, unexpected {} in {} on line {}\n", complaint, source, line)).map(|()| None)
        }
    }
}

#[php_function(
    "parse_ini_string(string $ini_string, bool $process_sections = false, int $scanner_mode = INI_SCANNER_NORMAL): array|false"
)]
fn parse_ini_string(ctx: &mut Ctx, text: &[u8], keeps_sections: bool, mode: i64) -> Result<Option<Array>> {
    parse(ctx, until_nul(text), b"Unknown", keeps_sections, mode)
}

#[php_function(
    "parse_ini_file(path $filename, bool $process_sections = false, int $scanner_mode = INI_SCANNER_NORMAL): array|false"
)]
fn parse_ini_file(ctx: &mut Ctx, filename: &Str, keeps_sections: bool, mode: i64) -> Result<Option<Array>> {
    if filename.is_empty() {
        return Err(ctx.argument_value_error(1, "must not be empty"));
    }
    let text = phpc_files::read_on_include_path(ctx, filename)?;
    text.map_or(Ok(None), |text| parse(ctx, &text, filename, keeps_sections, mode))
}
