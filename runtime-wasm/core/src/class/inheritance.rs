//! The rules that a user's class must keep towards its supertypes. Breaking one ends the program.
//!
//! Questions about types that name undeclared classes are put off until all else is checked. Those classes are then
//! autoloaded, with the new class already visible to them, and the questions are asked again. A subtype that is
//! declared meanwhile finishes that loading first, so no code uses a class whose checks are open.

mod completeness;
mod data;
mod methods;

use std::cell::RefCell;
use std::collections::VecDeque;

use phpc_abi::decl::flag;

use super::declaring::Site;
use super::variance::{Variance, Verdict};
use super::{Constant, Method};
use crate::exception::Pending;
use crate::prelude::*;
use crate::property::Property;

/// Something that must hold of a member of the class. Where there are two members, the inherited one is second.
#[derive(Clone, Copy)]
pub(super) enum Obligation {
    Method(Method, Method),
    /// A method implements a trait's abstract one.
    TraitMethod(Method, Func),
    Property(&'static Property, &'static Property),
    /// A set hook takes all that the property's type allows.
    SetHook(&'static Property),
    Constant(&'static Constant, &'static Constant),
    /// A constant that comes twice, from these classes or traits, is defined alike.
    SameConstant(&'static Constant, &'static Constant, [Class; 2]),
    /// Likewise a trait's property and the class's of that name.
    SameProperty(&'static Property, [Class; 2]),
}

/// What is wrong, or would be if an undeclared class turned out badly.
struct Fault {
    verdict: Verdict,
    site: Site,
    message: Str,
    is_deprecation: bool,
}

type Judgement = std::result::Result<(), Fault>;

pub(super) struct Checker {
    pub class: Class,
    pub site: Site,
    pub obligations: Vec<Obligation>,
    variance: Variance,
    is_collected: bool,
    /// Whether the rules for the class as a whole are known to hold.
    is_whole: bool,
    /// All the obligations, settled or not.
    overriding: Vec<Obligation>,
    /// What an error handler threw for a deprecation, which waits until the class is declared.
    thrown: Option<Pending>,
}

/// The checks that wait for classes to be loaded, and the names of those classes.
static OPEN: Global<RefCell<Vec<Checker>>> = Global::new(RefCell::new(Vec::new()));
static WANTED: Global<RefCell<VecDeque<Str>>> = Global::new(RefCell::new(VecDeque::new()));

impl Checker {
    pub fn new(class: Class, site: Site) -> Self {
        let variance = Variance { class, missing: Vec::new() };
        Self {
            class,
            site,
            obligations: Vec::new(),
            variance,
            is_collected: false,
            is_whole: false,
            overriding: Vec::new(),
            thrown: None,
        }
    }

    fn fault(&self, message: Str) -> Judgement {
        Err(Fault { verdict: Verdict::No, site: self.site, message, is_deprecation: false })
    }

    /// A fault with this message, unless the verdict is yes.
    fn require(&self, verdict: Verdict, message: impl FnOnce() -> Str) -> Judgement {
        if verdict == Verdict::Yes { Ok(()) } else { self.fault(message()).map_err(|fault| Fault { verdict, ..fault }) }
    }

    /// Checks that the parent and the interfaces are of the right kinds.
    pub fn check_supertypes(&self, ctx: &mut Ctx, interfaces: &[Class]) {
        let (class, name) = (self.class, self.class.display_name());
        if let Some(parent) = class.parent {
            if parent.has(flag::INTERFACE | flag::TRAIT | flag::ENUM | flag::FINAL) {
                let kind = if parent.kind() == "class" { "final class" } else { parent.kind() };
                self.site.fail(ctx, text!("Class {} cannot extend {} {}", name, kind, parent.display_name()));
            }
            if class.has(flag::READONLY_CLASS) != parent.has(flag::READONLY_CLASS) {
                let (own, other) = if class.has(flag::READONLY_CLASS) {
                    ("Readonly", "non-readonly")
                } else {
                    ("Non-readonly", "readonly")
                };
                self.site
                    .fail(ctx, text!("{} class {} cannot extend {} class {}", own, name, other, parent.display_name()));
            }
        }
        for (position, interface) in interfaces.iter().enumerate() {
            if !interface.is_interface() {
                self.site.fail(
                    ctx,
                    text!("{} cannot implement {} - it is not an interface", name, interface.display_name()),
                );
            }
            if interfaces[..position].contains(interface)
                && !class.parent.is_some_and(|parent| parent.is_subclass_of(interface))
            {
                let message = text!(
                    "{} {} cannot implement previously implemented interface {}",
                    class.capitalized_kind(),
                    name,
                    interface.name()
                );
                self.site.fail(ctx, message);
            }
        }
    }

    fn collect(&mut self) {
        if std::mem::replace(&mut self.is_collected, true) {
            return;
        }
        let class = self.class;
        let from_traits = std::mem::take(&mut self.obligations);
        class.parent.into_iter().for_each(|parent| self.collect_from(parent));
        self.obligations.extend(from_traits);
        class.new_interfaces().for_each(|interface| self.collect_from(interface));
        let hooked = class.properties().iter().filter(|property| property.class == class && property.has_hooks());
        self.obligations.extend(hooked.map(|property| Obligation::SetHook(property)));
        self.overriding = self.obligations.clone();
    }

    fn collect_from(&mut self, supertype: Class) {
        let (own, theirs) = (self.class.tables(), supertype.tables());
        for (name, &inherited) in theirs.properties.iter() {
            let own = own.properties.get(name).filter(|own| !std::ptr::eq(**own, inherited));
            self.obligations.extend(own.map(|own| Obligation::Property(own, inherited)));
        }
        for (name, &inherited) in theirs.constants.iter() {
            let own = own.constants.get(name).filter(|own| !std::ptr::eq(**own, inherited));
            self.obligations.extend(own.map(|own| Obligation::Constant(own, inherited)));
        }
        for (name, inherited) in theirs.methods.iter() {
            // What an interface inherits is judged with the interface that declares it.
            if (inherited.func.scope == Some(supertype) || !supertype.is_interface())
                && let Some(own) = own.methods.get(name).filter(|own| own.func != inherited.func)
            {
                self.obligations.push(Obligation::Method(*own, *inherited));
            }
        }
    }

    fn judge(&mut self, obligation: Obligation) -> Judgement {
        match obligation {
            Obligation::Method(method, inherited) => self.judge_method(method, inherited),
            Obligation::TraitMethod(method, required) => self.judge_trait_method(method, required),
            Obligation::Property(property, inherited) => self.judge_property(property, inherited),
            Obligation::SetHook(property) => self.judge_hooks(property),
            Obligation::Constant(constant, inherited) => self.judge_constant(constant, inherited),
            Obligation::SameConstant(..) | Obligation::SameProperty(..) => Ok(()),
        }
    }

    /// Whether the checks need no class that is not declared.
    pub fn is_decidable(&mut self) -> bool {
        self.collect();
        let mut all = std::mem::take(&mut self.obligations).into_iter();
        while let Some(obligation) = all.next() {
            let Err(fault) = self.judge(obligation) else { continue };
            self.obligations.push(obligation);
            if !fault.is_deprecation {
                self.obligations.extend(all);
                return fault.verdict == Verdict::No;
            }
        }
        true
    }

    /// Forgets the obligations that hold already. No class that is declared later can change that.
    pub fn drop_settled(&mut self) {
        self.collect();
        for obligation in std::mem::take(&mut self.obligations) {
            if self.judge(obligation).is_err() {
                self.obligations.push(obligation);
            }
        }
        self.is_whole = completeness::is_plainly_whole(self.class);
    }

    /// Reports what is certainly wrong, and with `is_last` what cannot be told. Keeps the obligations that are open.
    fn settle(&mut self, ctx: &mut Ctx, is_last: bool) {
        for obligation in std::mem::take(&mut self.obligations) {
            if is_last {
                self.variance.missing.clear();
            }
            match self.judge(obligation) {
                Ok(()) => {}
                Err(fault) if fault.verdict == Verdict::Unknown && !is_last => self.obligations.push(obligation),
                Err(fault) if fault.is_deprecation => {
                    if self.thrown.is_none() && fault.site.deprecate(ctx, fault.message).is_err() {
                        self.thrown = ctx.take_pending();
                    }
                }
                Err(fault) => fault.site.fail(ctx, fault.message),
            }
        }
    }

    pub fn run(mut self, ctx: &mut Ctx) -> Result<()> {
        let (class, site) = (self.class, self.site);
        self.collect();
        self.compare_trait_members(ctx)?;
        self.variance.missing.clear();
        self.settle(ctx, false);
        for interface in class.interfaces() {
            interface.behavior.on_implement.into_iter().for_each(|hook| hook(ctx, class));
        }
        self.check_completeness(ctx);
        let waits = !self.obligations.is_empty() || OPEN.borrow().iter().any(|open| class.is_subclass_of(open.class));
        if !waits {
            return self.conclude(ctx);
        }
        WANTED.borrow_mut().extend(std::mem::take(&mut self.variance.missing));
        OPEN.borrow_mut().push(self);
        while let Some(name) = { WANTED.borrow_mut().pop_front() } {
            if ctx.load_class(&name).is_err() {
                let exception = take_uncaught(ctx);
                site.fail(
                    ctx,
                    text!("During inheritance of {}, while autoloading {}: {}", class.display_name(), name, exception),
                );
            }
        }
        // Supertypes were opened first.
        let ready: Vec<Self> = OPEN.borrow_mut().extract_if(.., |open| class.is_subclass_of(open.class)).collect();
        let mut outcome = Ok(());
        for checker in ready {
            outcome = checker.conclude(ctx).and(outcome);
        }
        outcome
    }

    fn conclude(mut self, ctx: &mut Ctx) -> Result<()> {
        self.settle(ctx, true);
        self.check_override_attributes(ctx, &self.overriding);
        self.thrown.map_or(Ok(()), |pending| Err(ctx.resume_unwinding(pending)))
    }
}

/// The pending exception, for the end of a fatal error's message.
pub(super) fn take_uncaught(ctx: &mut Ctx) -> Str {
    let exception = ctx.catch().and_then(|exception| crate::object::to_str(ctx, &exception).ok());
    text!("Uncaught {}", exception.unwrap_or_default())
}

/// How narrow the visibility is.
fn narrowness(flags: u32) -> u32 {
    flags & (flag::PROTECTED | flag::PRIVATE)
}

/// The end of the message for a member that is less visible than the one that it overrides.
fn required_access(inherited_flags: u32, kind: &str, owner: Class) -> Str {
    let weaker = if narrowness(inherited_flags) == 0 { "" } else { " or weaker" };
    text!("must be {} (as in {} {}){}", super::visibility(inherited_flags), kind, owner.display_name(), weaker)
}
