//! Makes a builtin's arguments fit its signature, or throws as PHP does.

use phpc_abi::decl::{ParamDecl, TypeDecl, flag, keyword};

use super::Call;
use crate::prelude::*;
use crate::types;

impl Call {
    /// Checks the number of arguments and coerces each in its slot. `resources` has a bit for each parameter that
    /// takes only a resource, and 16 places up, one for each of those that takes null too.
    #[cold]
    #[inline(never)]
    pub fn prepare(&self, ctx: &mut Ctx, resources: u32) -> Result<()> {
        let function = self.0.function();
        let count = self.0.argument_count();
        let params = &function.signature().params;
        if resources == 0 && self.spell_integers(ctx, function, params) {
            return Ok(());
        }
        for (index, param) in params.iter().enumerate().take(count) {
            if self.argument(index).is_undef() && param.default.is_none() {
                return Err(skipped(ctx, index + 1, index < function.required_count as usize));
            }
        }
        check_count(ctx, function, count)?;
        for index in 0..count {
            let (param, number) = (&params[index.min(params.len() - 1)], index + 1);
            let resource = resources.checked_shr(index as u32).filter(|_| index < 16).unwrap_or(0);
            let replacement = match self.argument(index) {
                Value::Undef => continue,
                value if param.flags & flag::BY_REF != 0 => as_reference(ctx, number, param, value)?,
                value if resource & 1 != 0 => as_resource(ctx, number, value.to_plain(), resource >> 16 & 1 != 0)?,
                value => match &param.ty {
                    Some(ty) => coerce(ctx, number, param, ty, value.to_plain())?,
                    None => value.to_plain(),
                },
            };
            // SAFETY: the slot holds an argument, and the builtin has not borrowed it yet.
            unsafe { &mut *self.0.slot(index) }.set(replacement);
        }
        Ok(())
    }

    /// Does the commonest coercion, of an integer to a string. Says whether nothing else is amiss.
    #[inline(always)]
    fn spell_integers(&self, ctx: &Ctx, function: Func, params: &[ParamDecl]) -> bool {
        let count = self.0.argument_count();
        let fits = |(index, param): (usize, &ParamDecl)| match (self.argument(index), &param.ty) {
            (&Value::Int(number), Some(ty)) if ty.keywords == keyword::STRING && param.flags == 0 => {
                // SAFETY: the slot holds an integer, and the builtin has not borrowed it yet.
                unsafe { self.0.slot(index).write(Value::Str(Str::from_int(number))) };
                true
            }
            (value, ty) => function.ref_mask == 0 && ty.as_ref().is_some_and(|ty| value.has_tag(ty.accepted_tags())),
        };
        (function.required_count as usize..=function.param_count as usize).contains(&count)
            && !ctx.caller_is_strict()
            && params.iter().enumerate().take(count).all(fits)
    }
}

impl Ctx {
    /// An argument that the signature leaves without a type, though PHP takes it as an `int`.
    #[inline]
    pub fn int_argument(&mut self, number: usize, value: &Value) -> Result<i64> {
        value.as_int().map_or_else(|| self.argument_as(number, keyword::INT, value)?.to_int(self), Ok)
    }

    /// Likewise, where null would have been allowed too.
    pub fn nullable_int_argument(&mut self, number: usize, value: &Value) -> Result<i64> {
        value.as_int().map_or_else(|| self.argument_as(number, keyword::INT | keyword::NULL, value)?.to_int(self), Ok)
    }

    /// Likewise, as a `string`.
    pub fn string_argument(&mut self, number: usize, value: &Value) -> Result<Str> {
        self.argument_as(number, keyword::STRING, value)?.into_str(self)
    }

    fn argument_as(&mut self, number: usize, keywords: u32, value: &Value) -> Result<Value> {
        let param = &self.frame().function().signature().params[number - 1];
        coerce(self, number, param, &TypeDecl { keywords, ..TypeDecl::default() }, value.clone())
    }
}

fn skipped(ctx: &mut Ctx, number: usize, required: bool) -> Thrown {
    let problem =
        if required { "not passed" } else { "must be passed explicitly, because the default value is not known" };
    ctx.argument_error(&ARGUMENT_COUNT_ERROR, number, problem)
}

fn check_count(ctx: &mut Ctx, function: Func, count: usize) -> Result<()> {
    let least = function.required_count as usize;
    let most = if function.is(flag::VARIADIC) { usize::MAX } else { function.param_count as usize };
    let (bound, expected) = match count {
        _ if (least..=most).contains(&count) => return Ok(()),
        _ if least == most => ("exactly", least),
        _ if count < least => ("at least", least),
        _ => ("at most", most),
    };
    let plural = if expected == 1 { "" } else { "s" };
    let message = text!("{}() expects {} {} argument{}, {} given", ctx.builtin_name(), bound, expected, plural, count);
    Err(ctx.throw(&ARGUMENT_COUNT_ERROR, message))
}

/// PHP checks the type of what is passed by reference only where it reads an array from it.
fn as_reference(ctx: &mut Ctx, number: usize, param: &ParamDecl, value: &Value) -> Result<Value> {
    if param.flags & flag::PREFER_REF != 0 {
        return Ok(value.clone());
    }
    if let Some(ty) = &param.ty
        && ty.keywords & (keyword::ARRAY | keyword::NULL) == keyword::ARRAY
        && !value.peek().has_tag(ty.possible_tags())
    {
        return Err(ctx.argument_must_be(number, "of type array", &value.to_plain()));
    }
    Ok(value.clone().make_ref().into())
}

fn as_resource(ctx: &mut Ctx, number: usize, value: Value, nullable: bool) -> Result<Value> {
    match value {
        Value::Resource(_) => Ok(value),
        Value::Null if nullable => Ok(value),
        _ if nullable => Err(ctx.argument_must_be(number, "of type resource or null", &value)),
        _ => Err(ctx.argument_must_be(number, "of type resource", &value)),
    }
}

fn coerce(ctx: &mut Ctx, number: usize, param: &ParamDecl, decl: &TypeDecl, mut value: Value) -> Result<Value> {
    if passes_as_it_is(decl, &value) {
        return Ok(value);
    }
    let strict = param.flags & flag::STRICT_TYPES != 0 || ctx.caller_is_strict();
    if value.is_null() {
        if let Some(zero) = zero_of(decl).filter(|_| !strict) {
            let name = if param.flags & flag::VARIADIC == 0 { text!(" (${})", param.name) } else { Str::new() };
            let ty = types::to_text(decl, None);
            ctx.builtin_deprecated(text!(
                "Passing null to parameter #{}{} of type {} is deprecated",
                number,
                name,
                ty
            ))?;
            return Ok(zero);
        }
    } else if types::coerce(ctx, decl, &mut value, strict)? {
        return Ok(value);
    }
    Err(ctx.argument_must_be(number, text!("of type {}", expected_type(decl)), &value))
}

/// PHP words a few types otherwise than it declares them.
fn expected_type(decl: &TypeDecl) -> Str {
    let text = types::to_text(decl, None);
    match &*text {
        b"object|array" => literal!("array"),
        b"BcMath\\Number|string|int" => literal!("int, string, or BcMath\\Number"),
        _ => text,
    }
}

fn passes_as_it_is(decl: &TypeDecl, value: &Value) -> bool {
    match value {
        // Resolving a callable is what checks it.
        _ if value.has_tag(decl.accepted_tags()) || decl.keywords & keyword::CALLABLE != 0 => true,
        Value::Bool(flag) => decl.keywords & if *flag { keyword::TRUE } else { keyword::FALSE } != 0,
        Value::Object(object) => {
            decl.classes.iter().flatten().any(|name| object.class().is_named_subclass(name))
                || (decl.keywords & keyword::ITERABLE != 0 && object.is_a(&TRAVERSABLE))
        }
        _ => false,
    }
}

/// What null becomes for a type that has a scalar in it.
fn zero_of(decl: &TypeDecl) -> Option<Value> {
    let zeroes = [
        (keyword::INT, 0.into()),
        (keyword::FLOAT, 0.0.into()),
        (keyword::STRING, "".into()),
        (keyword::BOOL, false.into()),
    ];
    zeroes.into_iter().find(|(scalar, _)| decl.keywords & scalar != 0).map(|(_, zero)| zero)
}
