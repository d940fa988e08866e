//! Calls of functions and methods, and `new`.

use phpc_abi::codec::Text;
use phpc_abi::decl::{ConstExpr, Signature, flag};
use phpc_abi::operator_like::{conversion, is_operator_like, tested_tags};
use phpc_abi::ops::{Op, Scope};

use super::Lowerer;
use super::arguments::{Argument, MAX_LISTED_ARGUMENTS, is_in_temporary};
use super::builder::flag_operand;
use super::classes::ClassRef;
use super::constants::Substitute;
use crate::ir::{Action, Operand};
use crate::names::{ClassKeyword, Resolved, Symbol};
use crate::syntax::{Arg, CallableCreateKind, CastKind, Expr, ExprKind, bare, is_referenceable, unknown_syntax};

/// What a direct call needs to know of a function.
#[derive(Clone, Default)]
pub struct Prototype {
    /// The name and the flags of each.
    pub params: Vec<(Text, u32)>,
    pub may_forbid_discard: bool,
    /// Where it is declared in this file, which also tells it from a second function of the same name.
    pub offset: u32,
}

impl Prototype {
    fn flags_at(&self, position: usize) -> u32 {
        let variadic = self.params.last().filter(|(_, flags)| flags & flag::VARIADIC != 0);
        self.params.get(position).or(variadic).map_or(0, |&(_, flags)| flags)
    }
}

impl Lowerer<'_, '_> {
    /// Lowers an expression for which `is_call` holds, as part of the current chain.
    pub(super) fn call_expression(&mut self, expr: &Expr, is_used: bool) -> Operand {
        self.at(expr.span);
        let (callee, arguments) = match &expr.kind {
            ExprKind::FunctionCall(call) => return self.call_value(call.name, Argument::list(&call.args), is_used),
            ExprKind::Binary(pipe) => return self.pipe(pipe.left, pipe.right, is_used),
            ExprKind::MethodCall(call) => (self.method(call.object, call.method, false), &call.args),
            ExprKind::NullsafeMethodCall(call) => (self.method(call.object, call.method, true), &call.args),
            ExprKind::StaticMethodCall(call) => (self.static_method(call.class, call.method), &call.args),
            ExprKind::StaticMethodCallDynamic(call) => (self.static_method(call.class, call.method), &call.args),
            _ => unreachable!("not a call"),
        };
        self.call(callee, &Argument::list(arguments), self.line, is_used)
    }

    fn pipe(&mut self, input: &Expr, callable: &Expr, is_used: bool) -> Operand {
        let arguments = vec![Argument::evaluated(self.value_now(input))];
        self.at(callable.span);
        let callee = match &bare(callable).kind {
            ExprKind::CallableCreate(callable) => match callable.kind {
                CallableCreateKind::Function(function) => return self.call_value(function, arguments, is_used),
                ref method => self.callee(method),
            },
            _ => self.apply(Op::CalleeOf, callable),
        };
        self.call(callee, &arguments, self.line, is_used)
    }

    fn function_name(&self, function: &Expr) -> Option<Resolved> {
        match &bare(function).kind {
            ExprKind::Name(name) if !matches!(function.kind, ExprKind::Parenthesized(_)) => {
                // These are keywords, so no namespace has its own.
                let written = name.to_string_repr().to_ascii_lowercase();
                Some(match written.as_str() {
                    "exit" | "die" => Resolved::certain("exit"),
                    "clone" => Resolved::certain("clone"),
                    _ => self.names.resolve(Symbol::Function, name),
                })
            }
            ExprKind::Null | ExprKind::Bool(_) if !matches!(function.kind, ExprKind::Parenthesized(_)) => {
                Some(self.names.unqualified(self.text.slice(function.span)))
            }
            ExprKind::String(name) => {
                let name = name.to_str().filter(|name| !name.contains(':') && !name.starts_with('\\'))?;
                Some(Resolved::certain(name))
            }
            _ => None,
        }
    }

    fn call_value(&mut self, function: &Expr, arguments: Vec<Argument>, is_used: bool) -> Operand {
        let line = self.line;
        match self.function_name(function) {
            Some(name) if name.global_candidate().eq_ignore_ascii_case("assert") => self.assertion(&name, arguments),
            Some(name) => self.call_function(&name, arguments, line, is_used),
            None => {
                let callee = self.callee_of(function);
                self.call(callee, &arguments, self.text.line(function.span.end), is_used)
            }
        }
    }

    /// The callee of `function(…)`, where that is not the name of a function.
    fn callee_of(&mut self, function: &Expr) -> Operand {
        // The parser takes `A::$$name()` and `A::class()` for calls of a property and of a constant.
        match &function.kind {
            ExprKind::StaticPropertyAccessDynamic { class, member } => self.static_method_named_by(class, member),
            ExprKind::ClassConstAccess(access) => self.static_method(access.class, access.member),
            _ => self.apply(Op::CalleeOf, function),
        }
    }

    /// `assert()` evaluates nothing when assertions are off, and describes itself by default.
    fn assertion(&mut self, name: &Resolved, mut arguments: Vec<Argument>) -> Operand {
        if let [only] = &arguments[..]
            && let (Some(assertion), false) = (only.written(), only.is_spread)
        {
            let label = only.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
            let source = [b"assert(", &*self.bytes(&label), &*self.print(assertion), b")"].concat();
            let mut description = Argument::evaluated(self.literal(ConstExpr::Str(source.into())));
            description.name = only.name.as_ref().map(|_| "description".to_owned());
            arguments.push(description);
        }
        let (line, enabled) = (self.line, self.emit(Op::AssertionsEnabled, []));
        self.choose(enabled, |this| this.call_function(name, arguments, line, true), |this| this.bool(true))
    }

    pub(super) fn call_function(
        &mut self,
        name: &Resolved,
        mut arguments: Vec<Argument>,
        line: u32,
        is_used: bool,
    ) -> Operand {
        let global = name.global_candidate().to_ascii_lowercase();
        if self.is_operation(name, &arguments) {
            arguments.iter_mut().for_each(|argument| argument.is_read_late = true);
        }
        if matches!(global.as_str(), "extract" | "compact" | "get_defined_vars") {
            self.function.output.named_scope = true;
        }
        if let Some(value) = self.inline_builtin(name, &arguments, line) {
            return value;
        }
        if let Some((action, prototype)) = self.known_function(name)
            && arguments.len() <= MAX_LISTED_ARGUMENTS
            && (is_used || !prototype.may_forbid_discard)
            && let Some(by_ref) = self.direct_passing(&prototype, &arguments)
        {
            let operands = self.known_arguments(&arguments, &by_ref);
            return self.on_line(line, |this| this.emit_action(action, operands));
        }
        let callee = self.function_named(name);
        self.call(callee, &arguments, line, is_used)
    }

    /// Lowers a call that is certain to be of a builtin which PHP too compiles to operations.
    fn inline_builtin(&mut self, name: &Resolved, arguments: &[Argument], line: u32) -> Option<Operand> {
        let builtin = name.name.to_ascii_lowercase();
        self.builtins.function(builtin.as_bytes())?;
        match (builtin.as_str(), arguments) {
            ("sprintf", _) => self.simple_sprintf(arguments),
            ("array_key_exists", [key, array]) if key.is_read_late => {
                let (key, array) = (key.written()?, array.written()?);
                let ExprKind::Cast(CastKind::Array, value) = &bare(array).kind else { return None };
                let (key, value) = (self.expr(key), self.expr(value));
                let array = self.emit(Op::ToArrayForKey, [value, key]);
                Some(self.on_line(line, |this| this.emit_action(Action::CallBuiltin(builtin), vec![key, array])))
            }
            (_, [only]) if only.is_positional() => self.inline_unary_builtin(&builtin, only.written()?),
            _ => None,
        }
    }

    fn inline_unary_builtin(&mut self, builtin: &str, argument: &Expr) -> Option<Operand> {
        if let Some(tags) = tested_tags(builtin) {
            let value = self.expr(argument);
            return Some(self.emit(Op::HasTag, [value, Operand::Immediate(tags.0)]));
        }
        if let ("strlen", ExprKind::String(_)) = (builtin, &bare(argument).kind)
            && let Some(ConstExpr::Str(text)) = self.fold(argument, Substitute::Constants)
        {
            return Some(self.int(text.len() as i64));
        }
        conversion(builtin).map(|op| self.apply(op, argument))
    }

    fn is_operation(&self, name: &Resolved, arguments: &[Argument]) -> bool {
        arguments.iter().all(Argument::is_positional)
            && is_operator_like(&name.global_candidate().to_ascii_lowercase(), arguments.len())
            && (name.fallback || !name.name.contains('\\'))
            && !self.hoisted.contains_key(&name.name.to_ascii_lowercase())
    }

    /// Whether the expression is a call for which PHP certainly makes no frame.
    pub(super) fn is_operation_call(&self, expr: &Expr) -> bool {
        let ExprKind::FunctionCall(call) = &bare(expr).kind else { return false };
        let Some(name) = self.function_name(call.name).filter(|name| !name.fallback) else { return false };
        let arguments = Argument::list(&call.args);
        self.is_operation(&name, &arguments)
            || name.name.eq_ignore_ascii_case("sprintf") && self.simple_format(&arguments).is_some()
    }

    fn known_function(&self, name: &Resolved) -> Option<(Action, Prototype)> {
        let key = name.name.to_ascii_lowercase();
        if let Some(function) = self.hoisted.get(&key) {
            return Some((Action::CallFunction(function.id), function.prototype.clone()));
        }
        let builtin = self.builtins.function(key.as_bytes())?;
        let Signature { params, .. } = builtin.signature.get();
        let params = params.into_iter().map(|param| (param.name, param.flags)).collect();
        Some((
            Action::CallBuiltin(key),
            Prototype { params, may_forbid_discard: builtin.flags & flag::NO_DISCARD != 0, offset: 0 },
        ))
    }

    /// Which arguments are references, if all can be passed by position with no diagnostic.
    fn direct_passing(&self, prototype: &Prototype, arguments: &[Argument]) -> Option<Vec<bool>> {
        let pass = |(position, argument): (usize, &Argument)| {
            let flags = prototype.flags_at(position);
            let is_in_place = argument.name.as_ref().is_none_or(|name| {
                flags & flag::VARIADIC == 0
                    && prototype.params.get(position).is_some_and(|(param, _)| *param == self.bytes(name))
            });
            let by_ref = flags & (flag::BY_REF | flag::PREFER_REF) != 0;
            // PHP refuses a temporary while compiling only if it has met the function by then.
            let fails_later = |expr: &Expr| is_in_temporary(expr) && expr.span.start < prototype.offset;
            let can_pass =
                !by_ref || argument.written().is_some_and(|expr| is_referenceable(expr) && !fails_later(expr));
            (is_in_place && can_pass && !argument.is_spread).then_some(by_ref)
        };
        arguments.iter().enumerate().map(pass).collect()
    }

    fn function_named(&mut self, name: &Resolved) -> Operand {
        let literal = self.string(&name.name);
        self.emit(Op::FunctionNamed, [literal, flag_operand(name.fallback)])
    }

    fn method(&mut self, object: &Expr, name: &Expr, is_nullsafe: bool) -> Operand {
        let object = self.chain_link(object);
        if is_nullsafe {
            self.short_circuit_on_null(object, false);
        }
        let name = self.expr(name);
        self.emit(Op::Method, [object, name])
    }

    fn static_method(&mut self, class: &Expr, name: &Expr) -> Operand {
        if let Some(hook) = self.parent_hook(class, name) {
            return hook;
        }
        let class = self.class_ref(class);
        let forwards = matches!(class, ClassRef::Keyword(_));
        let name = self.expr(name);
        let class = self.fetch_class(class);
        self.emit(Op::StaticMethod, [class, name, flag_operand(forwards)])
    }

    /// The callee of `A::${variable}()`.
    fn static_method_named_by(&mut self, class: &Expr, variable: &Expr) -> Operand {
        self.function.output.named_scope = true;
        let class = self.class_ref(class);
        let forwards = matches!(class, ClassRef::Keyword(_));
        let variable = self.static_member_name(variable);
        let name = self.emit(Op::NamedRead, [variable, Operand::Immediate(Scope::Local as u32), flag_operand(false)]);
        let class = self.fetch_class(class);
        self.emit(Op::StaticMethod, [class, name, flag_operand(forwards)])
    }

    /// The callee of `parent::$name::get()` or `parent::$name::set()`.
    fn parent_hook(&mut self, class: &Expr, method: &Expr) -> Option<Operand> {
        let (ExprKind::StaticPropertyAccess(property), ExprKind::Identifier(hook)) = (&class.kind, &method.kind) else {
            return None;
        };
        let is_parent = matches!(&property.class.kind, ExprKind::Name(name)
            if ClassKeyword::of(name) == Some(ClassKeyword::Parent));
        let is_set = hook.eq_ignore_ascii_case("set");
        (is_parent && (is_set || hook.eq_ignore_ascii_case("get"))).then(|| {
            let name = self.expr(property.member);
            self.emit(Op::ParentHook, [name, flag_operand(is_set)])
        })
    }

    fn callee(&mut self, callable: &CallableCreateKind) -> Operand {
        match *callable {
            CallableCreateKind::Function(function) => match self.function_name(function) {
                Some(name) => self.function_named(&name),
                None => self.callee_of(function),
            },
            CallableCreateKind::Method { object, method } | CallableCreateKind::NullsafeMethod { object, method } => {
                self.method(object, method, false)
            }
            CallableCreateKind::StaticMethod { class, method } => self.static_method(class, method),
            _ => unknown_syntax(),
        }
    }

    pub(super) fn first_class_callable(&mut self, callable: &CallableCreateKind) -> Operand {
        let null = self.null();
        self.chain(null, |this| {
            let callee = this.callee(callable);
            this.emit(Op::CalleeToClosure, [callee, flag_operand(this.function.in_constant)])
        })
    }

    pub(super) fn instantiate(&mut self, class: &Expr, arguments: &[Arg]) -> Operand {
        self.at(class.span);
        let line = self.line;
        let class = match &class.kind {
            ExprKind::AnonymousClass(declaration) => self.anonymous_class(declaration, class.span),
            _ => self.unchained_class(class),
        };
        self.line = line;
        let object = self.emit(Op::New, [class]);
        let constructor = self.emit(Op::Constructor, [object]);
        self.call(constructor, &Argument::list(arguments), line, true);
        self.emit(Op::Constructed, [object])
    }
}
