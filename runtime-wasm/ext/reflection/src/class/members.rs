//! The methods and properties of a reflected class.

use phpc_classes::default_properties;
use phpc_core::abi::decl::{TraitRule, flag};
use phpc_core::object::{Presence, Purpose, lazy};
use phpc_core::prelude::*;
use phpc_core::property::Property;

use super::ClassView;
use crate::function::FunctionView;
use crate::property::PropertyView;
use crate::{REFLECTION_EXCEPTION, method, refuse};

impl ClassView {
    /// Without the private ones of ancestors.
    pub fn methods(&self) -> Vec<FunctionView> {
        let class = self.class;
        let is_member = |func: &Func| !func.is(flag::PRIVATE) || func.scope == Some(class);
        let declared = class.methods().iter().map(|method| method.func).filter(is_member);
        let invoker = method::find(class, &self.object, &literal!("__invoke"))
            .filter(|found| class.method(&found.func.name).is_none());
        declared.map(|func| FunctionView { class: Some(class), ..FunctionView::of(func) }).chain(invoker).collect()
    }

    pub fn declared_properties(&self) -> impl Iterator<Item = &'static Property> {
        self.class.properties().iter().copied().filter(|property| property.is_member_of(self.class))
    }

    /// The names of the object's dynamic properties.
    pub fn dynamic_names(&self, ctx: &mut Ctx) -> Result<Vec<Str>> {
        let Value::Object(object) = &self.object else { return Ok(Vec::new()) };
        let custom = object.native().map_or(Ok(None), |native| native.properties(ctx, object, Purpose::Variables))?;
        let all = custom.or_else(|| lazy::real_instance(object).dynamic_properties()).unwrap_or_default();
        let is_declared =
            |name: &Str| self.class.property(name).is_some_and(|property| property.is_member_of(self.class));
        Ok(all.keys().map(|key| key.to_str()).filter(|name| !name.starts_with(b"\0") && !is_declared(name)).collect())
    }

    /// The same, once a lazy object has been initialised.
    fn all_dynamic_names(&self, ctx: &mut Ctx) -> Result<Vec<Str>> {
        self.object.as_object().map(|object| lazy::initialize(ctx, object)).transpose()?;
        self.dynamic_names(ctx)
    }

    pub(super) fn properties(&self, ctx: &mut Ctx) -> Result<Vec<PropertyView>> {
        let dynamic = self.all_dynamic_names(ctx)?.into_iter().map(|name| PropertyView::dynamic(self.class, name));
        Ok(self.declared_properties().map(PropertyView::declared).chain(dynamic).collect())
    }

    pub(super) fn has_property(&self, ctx: &mut Ctx, name: &Str) -> Result<bool> {
        match (self.class.property(name), &self.object) {
            (Some(property), _) => Ok(property.is_member_of(self.class)),
            (None, Value::Object(object)) => ctx.has_property(object, name, None, Presence::Exists),
            (None, _) => Ok(false),
        }
    }

    pub fn find_property(&self, ctx: &mut Ctx, name: &Str) -> Result<Option<PropertyView>> {
        Ok(match self.class.property(name).filter(|property| property.is_member_of(self.class)) {
            Some(property) => Some(PropertyView::declared(property)),
            None => {
                self.all_dynamic_names(ctx)?.contains(name).then(|| PropertyView::dynamic(self.class, name.clone()))
            }
        })
    }

    /// The name may be `Ancestor::name`.
    pub(super) fn property(&self, ctx: &mut Ctx, name: &Str) -> Result<PropertyView> {
        if let Some(found) = self.find_property(ctx, name)? {
            return Ok(found);
        }
        let Some(colons) = name.windows(2).position(|pair| pair == b"::") else {
            return Err(missing_property(ctx, self.class, name));
        };
        let (class, name) =
            (crate::load_class(ctx, &Str::from(&name[..colons]).to_lowercase(), -1)?, Str::from(&name[colons + 2..]));
        if !self.class.is_subclass_of(class) {
            let (named, own) = (class.display_name(), self.class.display_name());
            let message =
                text!("Fully qualified property name {}::${} does not specify a base class of {}", named, name, own);
            return Err(ctx.throw_with_code(&REFLECTION_EXCEPTION, message, -1));
        }
        Self { class, object: Value::Null }
            .find_property(ctx, &name)?
            .ok_or_else(|| missing_property(ctx, class, &name))
    }

    pub(super) fn static_property(&self, name: &Str) -> Option<&'static Property> {
        self.class.property(name).filter(|property| property.is(flag::STATIC) && property.is_member_of(self.class))
    }

    pub(super) fn static_value(&self, ctx: &mut Ctx, name: &Str, default: Option<Value>) -> Result<Value> {
        self.class.evaluate_members(ctx)?;
        let property = self.static_property(name);
        let value = property.map(|property| property.static_value(ctx)).transpose()?;
        value.filter(|value| !value.is_undef()).or(default).ok_or_else(|| match property {
            Some(_) => ctx.error(text!(
                "Typed property {}::${} must not be accessed before initialization",
                self.class.display_name(),
                name
            )),
            None => missing_property(ctx, self.class, name),
        })
    }

    pub(super) fn static_values(&self, ctx: &mut Ctx) -> Result<Array> {
        self.class.evaluate_members(ctx)?;
        let mut values = Array::new();
        for property in self.declared_properties().filter(|property| property.is(flag::STATIC)) {
            let value = property.static_value(ctx)?;
            if !value.is_undef() {
                values.insert(&property.name, value);
            }
        }
        Ok(values)
    }

    pub(super) fn default_values(&self, ctx: &mut Ctx) -> Result<Array> {
        let is_member = |property: &Property| property.is_member_of(self.class);
        let mut defaults = default_properties(ctx, self.class, true, &is_member)?;
        defaults.extend(default_properties(ctx, self.class, false, &is_member)?);
        Ok(defaults.into_iter().filter(|(_, value)| !value.is_undef()).collect())
    }

    pub(super) fn trait_aliases(&self) -> Array {
        let aliases = self.class.decl().trait_rules.iter().filter_map(|rule| {
            let TraitRule::Alias(source, method, Some(alias), _) = rule else { return None };
            let owner = || {
                self.class.traits().iter().find(|used| used.function(method).is_some()).map(|used| used.name().clone())
            };
            Some((
                Key::from(&alias[..]),
                text!("{}::{}", source.as_ref().map(Str::from).or_else(owner)?, method).into(),
            ))
        });
        aliases.collect()
    }
}

pub fn missing_property(ctx: &mut Ctx, class: Class, name: &Str) -> Thrown {
    refuse(ctx, text!("Property {}::${} does not exist", class.display_name(), name))
}
