//! `RegexIterator` and `RecursiveRegexIterator`.

use std::cell::Cell;

use phpc_core::builtin::Dependency;
use phpc_core::dependency;
use phpc_core::object::Native;
use phpc_core::prelude::*;
use phpc_spl::{INVALID_ARGUMENT_EXCEPTION, RECURSIVE_ITERATOR};

use self::regex_iterator::{ALL_MATCHES, GET_MATCH, MATCH, REPLACE, SPLIT};
use crate::filters::FILTER_ITERATOR;
use crate::wrapper::{self, Wrapper};

/// The slot of `$replacement`.
const REPLACEMENT: usize = 0;

struct Filter {
    pattern: Str,
    mode: Cell<i64>,
    flags: Cell<i64>,
    preg_flags: Cell<i64>,
}

impl Native for Filter {}

fn preg_match() -> &'static Dependency {
    dependency!("preg_match")
}

fn check_mode(ctx: &mut Ctx, mode: i64, argument: usize) -> Result<i64> {
    if !(MATCH..=REPLACE).contains(&mode) {
        let message = "must be RegexIterator::MATCH, RegexIterator::GET_MATCH, RegexIterator::ALL_MATCHES, \
            RegexIterator::SPLIT, or RegexIterator::REPLACE";
        return Err(ctx.argument_value_error(argument, message));
    }
    Ok(mode)
}

impl Filter {
    fn new(ctx: &mut Ctx, pattern: Str, mode: i64, flags: i64, preg_flags: i64) -> Result<Self> {
        let mode = check_mode(ctx, mode, 3)?;
        let arguments = [pattern.clone().into(), Str::new().into()];
        ctx.with_warnings_thrown(&INVALID_ARGUMENT_EXCEPTION, |ctx| preg_match().call(ctx, &arguments))?;
        Ok(Self { pattern, mode: mode.into(), flags: flags.into(), preg_flags: preg_flags.into() })
    }

    fn of<'a>(ctx: &mut Ctx, this: &'a Object) -> Result<&'a Self> {
        Ok(Wrapper::with_extra::<Self>(ctx, this)?.1)
    }

    /// Whether the subject is accepted, and what is to stand in its place.
    fn apply(&self, ctx: &mut Ctx, this: &Object, subject: Value) -> Result<(bool, Option<Value>)> {
        let (pattern, flags, out) = (Value::from(&self.pattern), self.preg_flags.get().into(), Ref::new(Value::Null));
        Ok(match self.mode.get() {
            GET_MATCH => {
                (preg_match().call(ctx, &[pattern, subject, out.clone().into(), flags])?.to_bool(), Some(out.get()))
            }
            ALL_MATCHES => {
                let count = dependency!("preg_match_all").call(ctx, &[pattern, subject, out.clone().into(), flags])?;
                (count.to_bool(), Some(out.get()))
            }
            SPLIT => {
                let parts = dependency!("preg_split").call(ctx, &[pattern, subject, Value::Int(-1), flags])?;
                (parts.as_array().is_some_and(|parts| parts.len() > 1), Some(parts))
            }
            REPLACE => {
                let replacement = this.slot(REPLACEMENT).to_str(ctx)?.into();
                let arguments = [pattern, replacement, subject, Value::Int(-1), out.clone().into()];
                let replaced = dependency!("preg_replace").call(ctx, &arguments)?;
                (out.get().to_bool(), Some(replaced))
            }
            _ => (preg_match().call(ctx, &[pattern, subject])?.to_bool(), None),
        })
    }
}

#[php_class(
    "class RegexIterator extends FilterIterator {
        const int USE_KEY = 1;
        const int INVERT_MATCH = 2;
        const int MATCH = 0;
        const int GET_MATCH = 1;
        const int ALL_MATCHES = 2;
        const int SPLIT = 3;
        const int REPLACE = 4;
        public ?string $replacement = null;
    }"
)]
mod regex_iterator {
    #[php_method(
        "__construct(Iterator $iterator, string $pattern, int $mode = RegexIterator::MATCH, int $flags = 0, int $pregFlags = 0)"
    )]
    fn construct(
        ctx: &mut Ctx,
        this: &Object,
        iterator: &Object,
        pattern: Str,
        mode: i64,
        flags: i64,
        preg_flags: i64,
    ) -> Result<()> {
        let filter = Filter::new(ctx, pattern, mode, flags, preg_flags)?;
        Wrapper::construct(ctx, this, &REGEX_ITERATOR, Some(iterator), filter)
    }

    #[php_method("accept(): tentative bool")]
    pub(super) fn accept(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        let (wrapper, filter) = Wrapper::with_extra::<Filter>(ctx, this)?;
        let uses_key = filter.flags.get() & USE_KEY != 0;
        let subject = match wrapper.element() {
            Some((key, _)) if uses_key => key.to_str(ctx)?,
            None | Some((_, Value::Array(_))) => return Ok(false),
            Some((_, value)) => value.to_str(ctx)?,
        };
        let (is_match, replacement) = filter.apply(ctx, this, subject.into())?;
        if let (Some(replacement), Some((key, value))) = (replacement, &mut *wrapper.fetched.borrow_mut()) {
            *if uses_key && filter.mode.get() == REPLACE { key } else { value } = replacement;
        }
        Ok(is_match != (filter.flags.get() & INVERT_MATCH != 0))
    }

    #[php_method("getMode(): tentative int")]
    fn get_mode(ctx: &mut Ctx, this: &Object) -> Result<i64> {
        Ok(Filter::of(ctx, this)?.mode.get())
    }

    #[php_method("setMode(int $mode): tentative void")]
    fn set_mode(ctx: &mut Ctx, this: &Object, mode: i64) -> Result<()> {
        let mode = check_mode(ctx, mode, 1)?;
        Filter::of(ctx, this).map(|filter| filter.mode.set(mode))
    }

    #[php_method("getFlags(): tentative int")]
    fn get_flags(ctx: &mut Ctx, this: &Object) -> Result<i64> {
        Ok(Filter::of(ctx, this)?.flags.get())
    }

    #[php_method("setFlags(int $flags): tentative void")]
    fn set_flags(ctx: &mut Ctx, this: &Object, flags: i64) -> Result<()> {
        Filter::of(ctx, this).map(|filter| filter.flags.set(flags))
    }

    #[php_method("getPregFlags(): tentative int")]
    fn get_preg_flags(ctx: &mut Ctx, this: &Object) -> Result<i64> {
        Ok(Filter::of(ctx, this)?.preg_flags.get())
    }

    #[php_method("setPregFlags(int $pregFlags): tentative void")]
    fn set_preg_flags(ctx: &mut Ctx, this: &Object, flags: i64) -> Result<()> {
        Filter::of(ctx, this).map(|filter| filter.preg_flags.set(flags))
    }

    #[php_method("getRegex(): tentative string")]
    fn get_regex(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        Ok(Filter::of(ctx, this)?.pattern.clone())
    }
}

#[php_class("class RecursiveRegexIterator extends RegexIterator implements RecursiveIterator {}")]
mod recursive_regex_iterator {
    #[php_method(
        "__construct(RecursiveIterator $iterator, string $pattern, int $mode = RecursiveRegexIterator::MATCH, int $flags = 0,
            int $pregFlags = 0)"
    )]
    fn construct(
        ctx: &mut Ctx,
        this: &Object,
        iterator: &Object,
        pattern: Str,
        mode: Option<i64>,
        flags: i64,
        preg_flags: i64,
    ) -> Result<()> {
        let filter = Filter::new(ctx, pattern, mode.unwrap_or(MATCH), flags, preg_flags)?;
        Wrapper::construct(ctx, this, &RECURSIVE_REGEX_ITERATOR, Some(iterator), filter)
    }

    #[php_method("accept(): tentative bool")]
    fn accept(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        match Wrapper::of(ctx, this)?.element() {
            Some((_, Value::Array(children))) => Ok(!children.is_empty()),
            _ => regex_iterator::accept(ctx, this),
        }
    }

    #[php_method("hasChildren(): tentative bool")]
    use super::wrapper::has_children;

    #[php_method("getChildren(): tentative RecursiveRegexIterator")]
    fn get_children(ctx: &mut Ctx, this: &Object) -> Result<Object> {
        let (wrapper, filter) = Wrapper::with_extra::<Filter>(ctx, this)?;
        let [mode, flags, preg_flags] =
            [&filter.mode, &filter.flags, &filter.preg_flags].map(|number| number.get().into());
        wrapper.wrap_children(ctx, this, &[Value::from(&filter.pattern), mode, flags, preg_flags])
    }
}
