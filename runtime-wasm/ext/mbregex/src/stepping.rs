//! The `mb_ereg_search` functions, which step through one remembered subject.

use std::cell::RefCell;
use std::rc::Rc;

use phpc_core::prelude::*;

use crate::alphabet::{Alphabet, Subject};
use crate::options::Options;
use crate::pattern::{Match, Pattern};

struct State {
    subject: Option<Subject>,
    pattern: Option<Rc<Pattern>>,
    position: u64,
    found: Option<Match>,
}

static STATE: Global<RefCell<State>> =
    Global::new(RefCell::new(State { subject: None, pattern: None, position: 0, found: None }));

/// Tells whether the pattern, if there is one, compiles.
fn set_pattern(ctx: &mut Ctx, source: Option<&Str>, options: Option<&[u8]>) -> Result<bool> {
    let options = Options::parse(ctx, options)?;
    let Some(source) = source else { return Ok(true) };
    let pattern = Pattern::get(ctx, source, options)?;
    let mut state = STATE.borrow_mut();
    (state.pattern, state.found) = (pattern, None);
    Ok(state.pattern.is_some())
}

#[php_function("mb_ereg_search_init(string $string, ?string $pattern = null, ?string $options = null): bool")]
fn mb_ereg_search_init(ctx: &mut Ctx, text: &Str, pattern: Option<&Str>, options: Option<&[u8]>) -> Result<bool> {
    if pattern.is_some_and(|pattern| pattern.is_empty()) {
        return Err(ctx.argument_value_error(2, "must not be empty"));
    }
    if !set_pattern(ctx, pattern, options)? {
        return Ok(false);
    }
    let is_valid = Alphabet::current().is_valid(text);
    let mut state = STATE.borrow_mut();
    (state.subject, state.found) = (Some(Subject::new(text)), None);
    state.position = if is_valid { 0 } else { text.len() as u64 };
    Ok(is_valid)
}

#[php_function("mb_ereg_search(?string $pattern = null, ?string $options = null): bool")]
fn search(ctx: &mut Ctx, pattern: Option<&Str>, options: Option<&[u8]>) -> Result<bool> {
    if !set_pattern(ctx, pattern, options)? {
        return Ok(false);
    }
    let mut guard = STATE.borrow_mut();
    let state = &mut *guard;
    state.found = None;
    let (Some(pattern), Some(subject)) = (&state.pattern, &state.subject) else {
        return Err(ctx.error(text!("No {} was provided", if state.pattern.is_none() { "pattern" } else { "string" })));
    };
    match pattern.find(subject, state.position.try_into().unwrap_or(usize::MAX), false) {
        Ok(found) => {
            state.position = found.as_ref().map_or(subject.text.len(), |found| found.span().end) as u64;
            state.found = found;
            Ok(state.found.is_some())
        }
        Err(failure) => {
            drop(guard);
            ctx.builtin_warning(text!("mbregex search failure in mbregex_search(): {}", failure)).map(|()| false)
        }
    }
}

#[php_function("mb_ereg_search_pos(?string $pattern = null, ?string $options = null): array|false")]
fn mb_ereg_search_pos(ctx: &mut Ctx, pattern: Option<&Str>, options: Option<&[u8]>) -> Result<Option<Array>> {
    search(ctx, pattern, options)?;
    let span = STATE.borrow().found.as_ref().map(Match::span);
    Ok(span.map(|span| [span.start, span.len()].into_iter().map(Value::from).collect()))
}

#[php_function("mb_ereg_search_regs(?string $pattern = null, ?string $options = null): array|false")]
fn mb_ereg_search_regs(ctx: &mut Ctx, pattern: Option<&Str>, options: Option<&[u8]>) -> Result<Option<Array>> {
    search(ctx, pattern, options).map(|_| last_groups())
}

#[php_function("mb_ereg_search_getregs(): array|false")]
fn last_groups() -> Option<Array> {
    let state = STATE.borrow();
    let (pattern, subject) = (state.pattern.as_ref()?, state.subject.as_ref()?);
    Some(pattern.groups(state.found.as_ref()?, &subject.text, |text| text.map_or(false.into(), Value::from)))
}

#[php_function("mb_ereg_search_getpos(): int")]
fn mb_ereg_search_getpos() -> i64 {
    STATE.borrow().position as i64
}

#[php_function("mb_ereg_search_setpos(int $offset): bool")]
fn mb_ereg_search_setpos(ctx: &mut Ctx, offset: i64) -> Result<bool> {
    let length = STATE.borrow().subject.as_ref().map(|subject| subject.text.len() as i64);
    let position = if offset < 0 { offset + length.unwrap_or(0) } else { offset };
    if !(0..=length.unwrap_or(i64::MAX)).contains(&position) {
        return Err(ctx.argument_value_error(1, "is out of range"));
    }
    STATE.borrow_mut().position = position as u64;
    Ok(true)
}
