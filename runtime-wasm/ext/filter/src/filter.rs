//! A filter with its flags and options, and how it is applied to any value.

use phpc_core::object;
use phpc_core::prelude::*;

use crate::constants::*;
use crate::{FILTER_FILTER_FAILED_EXCEPTION, addresses, email, numbers, sanitizing};

/// Gives `None` if the text is not valid.
type Run = fn(&mut Ctx, &Filter, &Str) -> Result<Option<Value>>;

fn unchanged_if(text: &Str, is_valid: bool) -> Result<Option<Value>> {
    Ok(is_valid.then(|| text.into()))
}

pub static FILTERS: [(&str, i64, Run); 21] = [
    ("int", FILTER_VALIDATE_INT, numbers::integer),
    ("boolean", FILTER_VALIDATE_BOOL, numbers::boolean),
    ("float", FILTER_VALIDATE_FLOAT, numbers::float),
    ("validate_regexp", FILTER_VALIDATE_REGEXP, by_pattern),
    ("validate_domain", FILTER_VALIDATE_DOMAIN, |_, filter, text| {
        unchanged_if(text, addresses::is_domain(text, filter.has(FILTER_FLAG_HOSTNAME)))
    }),
    ("validate_url", FILTER_VALIDATE_URL, |_, filter, text| unchanged_if(text, addresses::is_url(filter, text))),
    ("validate_email", FILTER_VALIDATE_EMAIL, |_, filter, text| {
        unchanged_if(text, email::is_address(text, filter.has(FILTER_FLAG_EMAIL_UNICODE)))
    }),
    ("validate_ip", FILTER_VALIDATE_IP, |_, filter, text| unchanged_if(text, addresses::is_ip(filter, text))),
    ("validate_mac", FILTER_VALIDATE_MAC, |ctx, filter, text| {
        unchanged_if(text, addresses::is_mac(text, filter.character_option(ctx, "separator")?))
    }),
    ("string", FILTER_SANITIZE_STRING, sanitizing::without_tags),
    ("stripped", FILTER_SANITIZE_STRIPPED, sanitizing::without_tags),
    ("encoded", FILTER_SANITIZE_ENCODED, sanitizing::url_encoded),
    ("special_chars", FILTER_SANITIZE_SPECIAL_CHARS, sanitizing::special_characters),
    ("full_special_chars", FILTER_SANITIZE_FULL_SPECIAL_CHARS, sanitizing::entities),
    ("unsafe_raw", FILTER_UNSAFE_RAW, sanitizing::raw),
    ("email", FILTER_SANITIZE_EMAIL, sanitizing::email),
    ("url", FILTER_SANITIZE_URL, sanitizing::url),
    ("number_int", FILTER_SANITIZE_NUMBER_INT, sanitizing::integer),
    ("number_float", FILTER_SANITIZE_NUMBER_FLOAT, sanitizing::float),
    ("add_slashes", FILTER_SANITIZE_ADD_SLASHES, sanitizing::slashed),
    ("callback", FILTER_CALLBACK, by_callback),
];

fn by_pattern(ctx: &mut Ctx, filter: &Filter, text: &Str) -> Result<Option<Value>> {
    let Some(Value::Str(pattern)) = filter.option("regexp") else {
        return Err(bad_option(ctx, "regexp", "is missing"));
    };
    let matches = phpc_pcre::grep(ctx, &pattern, &Array::from_iter([Value::from(text)]), 0)?;
    unchanged_if(text, matches.is_some_and(|matches| !matches.is_empty()))
}

fn by_callback(ctx: &mut Ctx, filter: &Filter, text: &Str) -> Result<Option<Value>> {
    let callback = Callable::resolve(ctx, &filter.options)?;
    let callback =
        callback.map_err(|_| ctx.type_error(text!("{}(): Option must be a valid callback", ctx.builtin_name())))?;
    ctx.call(&callback, &[text.into()]).map(Some)
}

pub fn bad_option(ctx: &mut Ctx, name: &str, fault: &str) -> Thrown {
    ctx.throw(&VALUE_ERROR, text!("{}(): \"{}\" option {}", ctx.builtin_name(), name, fault))
}

pub struct Filter {
    id: i64,
    flags: i64,
    options: Value,
}

impl Filter {
    /// `definition`, which is argument number `argument`, is the flags, or an array of `filter`, `flags` and `options`.
    pub fn new(ctx: &mut Ctx, id: i64, definition: &Value, argument: usize) -> Result<Self> {
        let field = |name: &str| definition.as_array()?.get_bytes(name).map(Value::to_plain);
        let id = field("filter").map_or(Ok(id), |id| id.to_int(ctx))?;
        let given = field("flags").map_or(Ok(definition.as_int()), |flags| flags.to_int(ctx).map(Some))?;
        let mut filter = Self { id, flags: given.unwrap_or(0), options: field("options").unwrap_or_default() };
        // A callback goes through arrays unless it has been given flags.
        if !filter.has(FILTER_REQUIRE_ARRAY | FILTER_FORCE_ARRAY) && (id != FILTER_CALLBACK || given.is_some()) {
            filter.flags |= FILTER_REQUIRE_SCALAR;
        }
        if filter.has(FILTER_NULL_ON_FAILURE) && filter.has(FILTER_THROW_ON_FAILURE) {
            return Err(ctx
                .argument_value_error(argument, "cannot use both FILTER_NULL_ON_FAILURE and FILTER_THROW_ON_FAILURE"));
        }
        Ok(filter)
    }

    pub fn has(&self, flags: i64) -> bool {
        self.flags & flags != 0
    }

    pub fn option(&self, name: &str) -> Option<Value> {
        self.options.as_array()?.get_bytes(name).map(Value::to_plain)
    }

    pub fn character_option(&self, ctx: &mut Ctx, name: &str) -> Result<Option<u8>> {
        match self.option(name) {
            Some(Value::Str(text)) if text.len() == 1 => Ok(Some(text[0])),
            Some(Value::Str(_)) => Err(bad_option(ctx, name, "must be one character long")),
            _ => Ok(None),
        }
    }

    fn failure(&self, ctx: &mut Ctx, reason: Str) -> Result<Value> {
        if self.has(FILTER_THROW_ON_FAILURE) {
            return Err(ctx.throw(&FILTER_FILTER_FAILED_EXCEPTION, text!("filter validation failed: {}", reason)));
        }
        Ok(if self.has(FILTER_NULL_ON_FAILURE) { Value::Null } else { false.into() })
    }

    pub fn apply(&self, ctx: &mut Ctx, value: &Value) -> Result<Value> {
        match value {
            Value::Array(_) if self.has(FILTER_REQUIRE_SCALAR) => {
                self.failure(ctx, literal!("not a scalar value (got an array)"))
            }
            Value::Array(_) => self.apply_within(ctx, value),
            _ if self.has(FILTER_REQUIRE_ARRAY) => self.failure(ctx, text!("not an array (got {})", value.type_name())),
            _ if self.has(FILTER_FORCE_ARRAY) => Ok(Array::from_iter([self.apply_to_scalar(ctx, value)?]).into()),
            _ => self.apply_to_scalar(ctx, value),
        }
    }

    /// An element that is a reference is filtered where it is.
    fn apply_within(&self, ctx: &mut Ctx, value: &Value) -> Result<Value> {
        let _depth = ctx.descend()?;
        match value {
            Value::Array(array) => {
                let Some(_guard) = array.guard_recursion() else { return Ok(value.clone()) };
                let elements =
                    array.iter().map(|(key, element)| Ok((key, self.apply_within(ctx, &element.copy_element())?)));
                elements.collect::<Result<Array>>().map(Value::Array)
            }
            Value::Ref(reference) => {
                let filtered = self.apply_within(ctx, &reference.get())?;
                reference.assign(ctx, filtered).map(|()| value.clone())
            }
            _ => self.apply_to_scalar(ctx, value),
        }
    }

    fn apply_to_scalar(&self, ctx: &mut Ctx, value: &Value) -> Result<Value> {
        let text = match value {
            Value::Object(object) => object::try_to_str(ctx, object)?,
            _ => Some(value.to_str(ctx)?),
        };
        let (name, run) = FILTERS
            .iter()
            .find(|(_, id, _)| *id == self.id)
            .map_or(("unsafe_raw", sanitizing::raw as Run), |row| (row.0, row.2));
        let filtered = match text {
            None => self.failure(ctx, text!("object of type {} has no __toString() method", value.debug_type()))?,
            Some(text) => match run(ctx, self, &text)? {
                Some(filtered) => filtered,
                None => self.failure(ctx, text!("filter {} not satisfied by '{}'", name, text))?,
            },
        };
        let has_failed =
            if self.has(FILTER_NULL_ON_FAILURE) { filtered.is_null() } else { filtered.as_bool() == Some(false) };
        Ok(self.option("default").filter(|_| has_failed).unwrap_or(filtered))
    }
}
