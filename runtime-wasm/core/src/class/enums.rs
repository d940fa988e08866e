//! What the runtime adds to an enum: its cases' objects, their two properties, and `cases`, `from` and `tryFrom`.

use phpc_abi::decl::{ClassDecl, PropertyDecl, TypeDecl, flag, keyword};

use super::linking::Draft;
use super::{ClassInfo, Constant, Method};
use crate::builtin::{Call, Entry};
use crate::prelude::*;
use crate::property::Property;
use crate::types::{self, Context};

/// The slots of a case.
const NAME: usize = 0;
const VALUE: usize = 1;

const FORBIDDEN_METHODS: [&str; 14] = [
    "__construct",
    "__destruct",
    "__clone",
    "__get",
    "__set",
    "__unset",
    "__isset",
    "__toString",
    "__debugInfo",
    "__serialize",
    "__unserialize",
    "__sleep",
    "__wakeup",
    "__set_state",
];

pub(super) fn implied_interfaces(decl: &ClassDecl) -> Vec<Class> {
    let mut interfaces = vec![UNIT_ENUM.class()];
    interfaces.extend(decl.backing_type.as_ref().map(|_| BACKED_ENUM.class()));
    interfaces
}

pub(super) fn add_members(class: Class, draft: &mut Draft) {
    let mut add_property = |name: &str, ty: TypeDecl| {
        let decl = PropertyDecl {
            name: name.into(),
            flags: flag::PUBLIC | flag::READONLY,
            ty: Some(ty),
            ..PropertyDecl::default()
        };
        draft.properties.push(Property::new(class, None, Box::leak(Box::new(decl)), [None; 2]));
    };
    add_property("name", TypeDecl { keywords: keyword::STRING, classes: Vec::new() });
    let mut functions = UNIT_ENUM.decl().functions;
    if let Some(backing) = &class.decl.backing_type {
        add_property("value", backing.clone());
        functions.extend(BACKED_ENUM.decl().functions);
    }
    for (function, entry) in functions.iter().zip::<[Entry; 3]>([enter_cases, enter_from::<false>, enter_from::<true>])
    {
        let mut function = function.get();
        function.flags &= !flag::ABSTRACT;
        draft.add_method(Method::new(Function::builtin(function, Some(entry), Some(class))));
    }
}

/// What the enum has that no enum may.
pub(super) fn find_fault(class: Class) -> Option<Str> {
    let name = class.name();
    if class.properties().iter().any(|property| property.unit.is_some()) {
        return Some(text!("Enum {} cannot include properties", name));
    }
    if let Some(method) = FORBIDDEN_METHODS.into_iter().find(|method| class.method(method.as_bytes()).is_some()) {
        return Some(text!("Enum {} cannot include magic method {}", name, method));
    }
    if class.is_named_subclass(b"Serializable") {
        return Some(text!("Enum {} cannot implement the Serializable interface", name));
    }
    let replaced = class.methods().iter().find(|method| class.function(&method.func.name) != Some(method.func))?;
    Some(text!("Cannot redeclare {}::{}()", name, replaced.func.name.to_lowercase()))
}

pub(super) fn create_case(ctx: &mut Ctx, constant: &Constant, value: Value) -> Result<Value> {
    let backing = constant.class.decl.backing_type.as_ref();
    if let Some(ty) = backing.filter(|ty| !value.has_tag(ty.accepted_tags())) {
        let expected = types::to_text(ty, None);
        return Err(ctx.type_error(text!(
            "Enum case type {} does not match enum backing type {}",
            value.tag_name(),
            expected
        )));
    }
    let case = Object::new_plain(constant.class);
    case.set_slot(NAME, constant.name.clone().into());
    if backing.is_some() {
        case.set_slot(VALUE, value);
    }
    Ok(case.into())
}

fn key_of(value: &Value) -> Key {
    match value {
        Value::Str(text) => Key::Str(text.clone()),
        other => Key::Int(other.as_int().unwrap_or(0)),
    }
}

pub(super) fn index_cases(ctx: &mut Ctx, class: Class) -> Result<()> {
    let mut index = Array::new();
    for constant in class.cases() {
        let Value::Object(case) = constant.value(ctx)? else { continue };
        let key = key_of(&case.slot(VALUE));
        if let Some(earlier) = index.get(&key).and_then(Value::as_object) {
            let (class, earlier) = (class.name(), earlier.case_name());
            return Err(ctx.error(text!(
                "Duplicate value in enum {} for cases {} and {}",
                class,
                earlier,
                constant.name
            )));
        }
        index.set(&key, case.into());
    }
    class.cases_by_value.get_or_init(|| index);
    Ok(())
}

impl ClassInfo {
    /// The constants that are an enum's cases.
    pub fn cases(&self) -> impl Iterator<Item = &'static Constant> {
        self.constants().iter().copied().filter(|constant| constant.is(flag::ENUM_CASE))
    }
}

impl Object {
    /// The name of an enum's case.
    pub fn case_name(&self) -> Str {
        self.slot(NAME).as_str().cloned().unwrap_or_default()
    }

    /// The value of an enum's case, if the enum is backed.
    pub fn case_value(&self) -> Option<Value> {
        self.class().decl.backing_type.as_ref().map(|_| self.slot(VALUE))
    }
}

fn cases(ctx: &mut Ctx, call: &Call) -> Result<Value> {
    if !call.count_is(0, 0) {
        call.prepare(ctx, 0)?;
    }
    call.called_class().cases().map(|case| case.value(ctx)).collect::<Result<Array>>().map(Value::Array)
}

fn from(ctx: &mut Ctx, call: &Call, may_miss: bool) -> Result<Value> {
    let class = call.called_class();
    let backing = class.decl.backing_type.as_ref().expect("only a backed enum has this method");
    let mut value = call.argument_or_null(0).to_plain();
    if !call.count_is(1, 1) || !value.has_tag(backing.accepted_tags()) {
        let is_strict = ctx.caller_is_strict();
        if !call.count_is(1, 1) || !is_strict && (value.is_null() || backing.keywords == keyword::STRING) {
            call.prepare(ctx, 0)?;
            value = call.argument(0).clone();
        }
        if !types::conform(ctx, backing, &mut value, Context::default(), is_strict)? {
            return Err(ctx.argument_must_be(1, text!("of type {}", types::to_text(backing, None)), &value));
        }
    }
    class.evaluate_members(ctx)?;
    let key = key_of(&value);
    match class.cases_by_value.get().and_then(|index| index.get(&key)) {
        Some(case) => Ok(case.clone()),
        None if may_miss => Ok(Value::Null),
        None => {
            let quote = if value.as_str().is_some() { "\"" } else { "" };
            Err(ctx.value_error(text!(
                "{}{}{} is not a valid backing value for enum {}",
                quote,
                key,
                quote,
                class.name()
            )))
        }
    }
}

unsafe extern "C" fn enter_cases(frame: Frame, result: *mut Value) -> u32 {
    // SAFETY: this is a builtin's entry.
    unsafe { Call::run(frame, result, cases) }
}

unsafe extern "C" fn enter_from<const MAY_MISS: bool>(frame: Frame, result: *mut Value) -> u32 {
    // SAFETY: this is a builtin's entry.
    unsafe { Call::run(frame, result, |ctx, call| from(ctx, call, MAY_MISS)) }
}
