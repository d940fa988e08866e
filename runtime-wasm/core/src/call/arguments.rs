//! Matching arguments with parameters: names, references and unpacking.

use phpc_abi::decl::flag;
use phpc_abi::ops::ArgumentMode;

use crate::prelude::*;

/// The value behind a reference; null for `Undef`.
#[inline]
pub(crate) fn plain(value: &Value) -> Value {
    match value.peek() {
        Value::Undef => Value::Null,
        value => value.clone(),
    }
}

/// The position of the parameter with this name. A variadic parameter takes any other name.
pub fn named_position(function: Func, name: &[u8]) -> Option<usize> {
    let count = function.param_count as usize;
    let declared = function.signature().params.iter().take(count).position(|parameter| *parameter.name == *name);
    declared.or(function.is(flag::VARIADIC).then_some(count))
}

/// The same, for a name that follows `positional` arguments.
pub(crate) fn require_named(ctx: &mut Ctx, function: Func, name: &Str, positional: usize) -> Result<usize> {
    match named_position(function, name) {
        None => Err(ctx.error(text!("Unknown named parameter ${}", name))),
        Some(position) if position < positional.min(function.param_count as usize) => Err(overwritten(ctx, name)),
        Some(position) => Ok(position),
    }
}

pub(crate) fn overwritten(ctx: &mut Ctx, name: &Str) -> Thrown {
    ctx.error(text!("Named parameter ${} overwrites previous argument", name))
}

/// `f(): Argument #1 ($name)`.
pub(crate) fn describe(function: Func, position: usize) -> Str {
    let declared = function.signature().params.get(position).filter(|_| position < function.param_count as usize);
    let name = declared.map(|parameter| text!(" (${})", &*parameter.name)).unwrap_or_default();
    text!("{}(): Argument #{}{}", function.qualified_name(), position + 1, name)
}

fn prefers_reference(function: Func, position: usize) -> bool {
    function.is_builtin() && function.parameter_is(position, flag::PREFER_REF)
}

/// An argument that a builtin passes on: if it should be a reference and is none, that is only a warning.
pub(crate) fn pass_value(ctx: &mut Ctx, function: Func, position: usize, value: &Value) -> Result<Value> {
    if !function.takes_reference(position) {
        let is_forwarded = value.is_ref() && function == super::method::trampoline();
        return Ok(if is_forwarded { value.copy_element() } else { plain(value) });
    }
    if matches!(value, Value::Ref(_)) || prefers_reference(function, position) {
        return Ok(value.clone());
    }
    ctx.warning(text!("{} must be passed by reference, value given", describe(function, position)))?;
    Ok(Value::Ref(Ref::new(value.clone())))
}

/// An argument that is written in the source.
pub(crate) fn pass_operand(
    ctx: &mut Ctx,
    function: Func,
    position: usize,
    operand: Operand,
    mode: ArgumentMode,
) -> Result<Value> {
    if !function.takes_reference(position) {
        return operand.read(ctx);
    }
    if let Value::Ref(reference) = operand.raw() {
        return Ok(Value::Ref(reference.clone()));
    }
    if mode == ArgumentMode::Variable {
        return Ok(Value::Ref(operand.place().get_mut().make_ref()));
    }
    let value = operand.read(ctx)?;
    if prefers_reference(function, position) {
        return Ok(value);
    }
    if mode != ArgumentMode::Result {
        return Err(ctx.error(text!("{} could not be passed by reference", describe(function, position))));
    }
    ctx.notice("Only variables should be passed by reference")?;
    Ok(Value::Ref(Ref::new(value)))
}

/// The arguments of one call, gathered in an array in the order that they were passed.
pub(crate) struct Gathered {
    pub function: Func,
    pub arguments: Array,
}

impl Gathered {
    /// The position that the next argument takes. A positional one comes after the last parameter that has been named.
    pub fn position(&self, ctx: &mut Ctx, name: Option<&Str>) -> Result<usize> {
        let wanted = name.map(|name| require_named(ctx, self.function, name, 0)).transpose()?;
        let declared = |position: &usize| *position < self.function.param_count as usize;
        let (mut count, mut is_taken) = (self.arguments.len(), wanted.is_some_and(|at| at < self.arguments.len()));
        if !self.arguments.is_list() {
            (count, is_taken) = (0, false);
            for key in self.arguments.keys() {
                let position = match &key {
                    Key::Int(_) => Some(count),
                    Key::Str(earlier) => named_position(self.function, earlier).filter(declared),
                };
                is_taken |= position == wanted;
                count = count.max(position.map_or(0, |position| position + 1));
            }
        }
        match name.zip(wanted) {
            Some((name, position)) if is_taken && declared(&position) || self.arguments.get_str(name).is_some() => {
                Err(overwritten(ctx, name))
            }
            _ => Ok(wanted.unwrap_or(count)),
        }
    }

    /// The same within one `...`, where no positional argument may follow a named one.
    fn unpacked_position(&self, ctx: &mut Ctx, name: Option<&Str>, has_named: &mut bool) -> Result<usize> {
        *has_named |= name.is_some();
        if *has_named && name.is_none() {
            return Err(ctx.error("Cannot use positional argument after named argument during unpacking"));
        }
        self.position(ctx, name)
    }

    pub fn add(&mut self, name: Option<Str>, value: Value) {
        match name {
            Some(name) => {
                self.arguments.insert(Key::Str(name), value);
            }
            None => self.arguments.push(value),
        }
    }

    /// Unpacks an array, whose elements become references where a parameter takes one.
    pub fn spread_array(&mut self, ctx: &mut Ctx, source: &mut Array) -> Result<()> {
        if self.function.ref_mask == 0 && self.arguments.is_list() && source.is_list() {
            source.values().for_each(|value| self.arguments.push(plain(value)));
            return Ok(());
        }
        let mut has_named = false;
        for key in source.keys().collect::<Vec<_>>() {
            let name = if let Key::Str(name) = &key { Some(name.clone()) } else { None };
            let position = self.unpacked_position(ctx, name.as_ref(), &mut has_named)?;
            let value = if self.function.takes_reference(position) {
                source.get_mut(&key).map(|element| Value::Ref(element.make_ref()))
            } else {
                source.get(&key).map(plain)
            };
            self.add(name, value.unwrap_or(Value::Null));
        }
        Ok(())
    }

    pub fn spread_traversable(&mut self, ctx: &mut Ctx, source: &Object) -> Result<()> {
        let mut iterator = crate::object::iterate(ctx, source, false)?;
        let mut has_named = false;
        iterator.rewind(ctx)?;
        while iterator.valid(ctx)? {
            let mut value = plain(&iterator.current(ctx)?);
            let name = match iterator.key(ctx)? {
                Value::Int(_) => None,
                Value::Str(name) => matches!(Key::from(name.clone()), Key::Str(_)).then_some(name),
                _ => return Err(ctx.error("Keys must be of type int|string during argument unpacking")),
            };
            let position = self.unpacked_position(ctx, name.as_ref(), &mut has_named)?;
            if self.function.takes_reference(position) && !prefers_reference(self.function, position) {
                ctx.warning(text!(
                    "Cannot pass by-reference argument {} of {}() by unpacking a Traversable, passing by-value instead",
                    position + 1,
                    self.function.qualified_name()
                ))?;
                value = Value::Ref(Ref::new(value));
            }
            self.add(name, value);
            iterator.next(ctx)?;
        }
        Ok(())
    }
}
