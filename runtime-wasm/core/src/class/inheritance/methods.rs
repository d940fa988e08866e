//! The rules for overriding methods and hooks.

use phpc_abi::decl::flag;

use super::{Checker, Fault, Judgement, narrowness, required_access};
use crate::class::Method;
use crate::class::declaring::Site;
use crate::class::linking::contract_of;
use crate::class::signatures::{self, Declared};
use crate::class::variance::Verdict;
use crate::prelude::*;

impl Checker {
    /// Where the function is declared, or for a builtin one the class.
    pub(super) fn site_of(&self, func: Func) -> Site {
        func.body.unit.map_or(self.site, |unit| Site { unit, line: func.signature().line })
    }

    /// A trait's method is judged as a member of the class that uses it.
    fn declared(&self, func: Func) -> Declared {
        Declared { func, scope: func.scope.filter(|scope| !scope.is_trait()).unwrap_or(self.class) }
    }

    fn owner(&self, func: Func) -> Class {
        func.scope.unwrap_or(self.class)
    }

    pub(super) fn judge_method(&mut self, method: Method, inherited: Method) -> Judgement {
        let contract = contract_of(&inherited);
        if contract.is_none() && !inherited.func.name.eq_ignore_ascii_case(b"__construct") {
            return Ok(());
        }
        self.judge_modifiers(method.func, inherited.func)?;
        let Some(contract) = contract else { return Ok(()) };
        if narrowness(method.func.flags) > narrowness(inherited.func.flags) {
            let access = required_access(inherited.func.flags, "class", self.owner(contract));
            let message = text!("Access level to {}() {}", method.func.qualified_name(), access);
            return self.fault_in(method.func, message);
        }
        self.judge_signature(method.func, contract)
    }

    pub(super) fn judge_trait_method(&mut self, method: Method, required: Func) -> Judgement {
        // One that is abstract too is named after its trait.
        let source = method.source_trait.filter(|_| method.func.is(flag::ABSTRACT));
        let func = source.and_then(|source| source.function(&method.func.name)).unwrap_or(method.func);
        self.judge_modifiers(func, required)?;
        self.judge_signature(func, required)
    }

    fn fault_in(&self, func: Func, message: Str) -> Judgement {
        self.fault(message).map_err(|fault| Fault { site: self.site_of(func), ..fault })
    }

    pub(super) fn judge_modifiers(&self, func: Func, inherited: Func) -> Judgement {
        let change = if inherited.is(flag::FINAL) {
            return self.fault_in(func, text!("Cannot override final method {}()", inherited.qualified_name()));
        } else if func.is(flag::STATIC) != inherited.is(flag::STATIC) {
            if func.is(flag::STATIC) { ("non static", "static") } else { ("static", "non static") }
        } else if func.is(flag::ABSTRACT) && !inherited.is(flag::ABSTRACT) {
            ("non abstract", "abstract")
        } else {
            return Ok(());
        };
        let name = text!("{}::{}", self.owner(inherited).display_name(), func.name);
        let class = self.owner(func).display_name();
        self.fault_in(func, text!("Cannot make {} method {}() {} in class {}", change.0, name, change.1, class))
    }

    pub(super) fn judge_signature(&mut self, func: Func, contract: Func) -> Judgement {
        let (child, parent) = (self.declared(func), self.declared(contract));
        let known = self.variance.missing.len();
        let signatures::Compatibility { verdict, is_tentative } =
            signatures::compare(&mut self.variance, child, parent);
        if verdict == Verdict::Yes || is_tentative && func.is(flag::TENTATIVE_RETURN) {
            return Ok(());
        }
        let (child, parent) = (signatures::describe(child), signatures::describe(parent));
        let message = match self.variance.missing.get(known).filter(|_| verdict == Verdict::Unknown) {
            Some(missing) => text!(
                "Could not check compatibility between {} and {}, because class {} is not available",
                child,
                parent,
                missing
            ),
            None if is_tentative => text!(
                "Return type of {} should either be compatible with {}, or the #[\\ReturnTypeWillChange] attribute should be used to temporarily suppress the notice",
                child,
                parent
            ),
            None => text!("Declaration of {} must be compatible with {}", child, parent),
        };
        Err(Fault { verdict, site: self.site_of(func), message, is_deprecation: is_tentative })
    }
}
