//! `ReflectionAttribute`.

use phpc_classes::target;
use phpc_core::abi::codec::Lazy;
use phpc_core::abi::decl::{AttributeDecl, Notes, flag};
use phpc_core::class::{Magic, visibility};
use phpc_core::constant::{attribute_arguments, evaluate};
use phpc_core::prelude::*;
use phpc_core::unit::Unit;

use crate::subject::{self, BEHAVIOR};
use crate::{REFLECTOR, describe, refuse};

const TARGET_NAMES: [(i64, &str); 7] = [
    (target::CLASS, "class"),
    (target::FUNCTION, "function"),
    (target::METHOD, "method"),
    (target::PROPERTY, "property"),
    (target::CLASS_CONSTANT, "class constant"),
    (target::PARAMETER, "parameter"),
    (target::CONSTANT, "constant"),
];

/// A declaration that has attributes.
#[derive(Clone, Copy)]
pub struct Annotated {
    pub target: i64,
    pub unit: Option<&'static Unit>,
    pub scope: Option<Class>,
}

#[derive(Clone)]
pub struct AttributeView {
    pub decl: AttributeDecl,
    owner: Annotated,
    is_repeated: bool,
}

impl Annotated {
    /// What `getAttributes($name, $flags)` returns.
    pub fn list(self, ctx: &mut Ctx, notes: Option<&Lazy<Notes>>, name: Option<&Str>, flags: i64) -> Result<Array> {
        if flags & !reflection_attribute::IS_INSTANCEOF != 0 {
            return Err(ctx.argument_value_error(2, "must be a valid attribute filter flag"));
        }
        let base = name.filter(|_| flags != 0).map(|name| ctx.require_class(name)).transpose()?;
        let all = notes.map(|notes| notes.get().attributes).unwrap_or_default();
        let mut listed = Array::new();
        for decl in &all {
            let own_name = Str::from(&decl.name);
            let is_wanted = match base {
                Some(base) => ctx.load_class(&own_name)?.is_some_and(|class| class.is_subclass_of(base)),
                None => name.is_none_or(|name| name.eq_ignore_ascii_case(&own_name)),
            };
            if is_wanted {
                let is_repeated = all.iter().filter(|other| other.name.eq_ignore_ascii_case(&own_name)).count() > 1;
                let view = AttributeView { decl: decl.clone(), owner: self, is_repeated };
                listed.push(subject::create(&REFLECTION_ATTRIBUTE, view, &[&own_name]));
            }
        }
        Ok(listed)
    }
}

fn target_names(targets: i64) -> String {
    TARGET_NAMES.iter().filter(|(bit, _)| targets & bit != 0).map(|(_, name)| *name).collect::<Vec<_>>().join(", ")
}

/// The flags of the class's own `#[Attribute]`.
fn declared_flags(ctx: &mut Ctx, class: Class) -> Result<i64> {
    let attributes = class.decl().notes.as_ref().map(|notes| notes.get().attributes).unwrap_or_default();
    let Some(marker) = attributes.iter().find(|attribute| attribute.name.eq_ignore_ascii_case(b"Attribute")) else {
        return Err(ctx.error(text!("Attempting to use non-attribute class \"{}\" as attribute", class.name())));
    };
    let Some((_, flags)) = marker.arguments.first() else { return Ok(target::ALL) };
    match evaluate(ctx, flags, class.unit(), Some(class))? {
        Value::Int(flags) if flags & !(target::ALL | target::IS_REPEATABLE) == 0 => Ok(flags),
        Value::Int(_) => Err(ctx.error("Invalid attribute flags specified")),
        other => Err(ctx.error(text!(
            "Attribute::__construct(): Argument #1 ($flags) must be of type int, {} given",
            other.type_name()
        ))),
    }
}

impl AttributeView {
    fn arguments(&self, ctx: &mut Ctx) -> Result<Array> {
        attribute_arguments(ctx, &self.decl, self.owner.unit, self.owner.scope)
    }

    /// The attribute's class, if it may be used as it is.
    fn class(&self, ctx: &mut Ctx) -> Result<Class> {
        let name = Str::from(&self.decl.name);
        let class = ctx.load_class(&name)?.ok_or_else(|| ctx.error(text!("Attribute class \"{}\" not found", name)))?;
        let flags = declared_flags(ctx, class)?;
        Err(ctx.error(match &self.decl.delayed_error {
            _ if flags & self.owner.target == 0 => {
                let (own, allowed) = (target_names(self.owner.target), target_names(flags));
                text!("Attribute \"{}\" cannot target {} (allowed targets: {})", name, own, allowed)
            }
            _ if self.is_repeated && flags & target::IS_REPEATABLE == 0 => {
                text!("Attribute \"{}\" must not be repeated", name)
            }
            Some(message) => message.into(),
            None => return Ok(class),
        }))
    }

    fn instantiate(&self, ctx: &mut Ctx) -> Result<Object> {
        let (class, arguments) = (self.class(ctx)?, self.arguments(ctx)?);
        let object = ctx.instantiate_unconstructed(class)?;
        ctx.as_written_at(self.owner.unit, self.decl.line, |ctx| match class.magic(Magic::Construct) {
            Some(constructor) if constructor.is(flag::PRIVATE | flag::PROTECTED) => Err(ctx.error(text!(
                "Call to {} {}() from global scope",
                visibility(constructor.flags),
                constructor.qualified_name()
            ))),
            Some(constructor) => ctx.call_with_array(&Callable::method(constructor, &object), arguments).map(drop),
            None => match arguments.keys().find(|key| matches!(key, Key::Str(_))) {
                Some(name) => Err(ctx.error(text!("Unknown named parameter ${}", name))),
                None => Ok(()),
            },
        })?;
        object.mark_constructed();
        Ok(object)
    }
}

#[php_class(
    "#[NotSerializable] class ReflectionAttribute implements Reflector { const int IS_INSTANCEOF = 2; public string $name; }",
    native = &BEHAVIOR,
)]
mod reflection_attribute {
    #[php_method("getName(): string")]
    fn get_name(view: AttributeView) -> Str {
        Str::from(&view.decl.name)
    }

    #[php_method("getTarget(): int")]
    fn get_target(view: AttributeView) -> i64 {
        view.owner.target
    }

    #[php_method("isRepeated(): bool")]
    fn is_repeated(view: AttributeView) -> bool {
        view.is_repeated
    }

    #[php_method("getArguments(): array")]
    fn get_arguments(ctx: &mut Ctx, view: AttributeView) -> Result<Array> {
        view.arguments(ctx)
    }

    #[php_method("newInstance(): object", looks_up_names)]
    fn new_instance(ctx: &mut Ctx, view: AttributeView) -> Result<Object> {
        view.instantiate(ctx)
    }

    #[php_method("__toString(): string")]
    fn to_string(ctx: &mut Ctx, view: AttributeView) -> Result<Str> {
        describe::attribute(ctx, &view.decl)
    }

    #[php_method("private __clone(): void")]
    use subject::refuse_clone;

    #[php_method("private __construct()", guard = construct)]
    fn construct(ctx: &mut Ctx, _this: &Object) -> Result<()> {
        Err(refuse(ctx, "Cannot directly instantiate ReflectionAttribute"))
    }
}
