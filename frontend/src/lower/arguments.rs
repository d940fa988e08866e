//! The arguments of a call, whose meaning depends on whether the callee takes them by reference.

use phpc_abi::decl::flag;
use phpc_abi::ops::{ArgumentMode, Op};

use super::Lowerer;
use super::paths::Root;
use crate::ir::{Action, Operand};
use crate::syntax::{
    Arg, BinaryOp, Expr, ExprKind, UnaryPrefixOp, bare, chain_base, is_call, is_referenceable, is_variable,
    variable_name,
};

#[derive(Clone, Copy)]
pub enum ArgumentValue<'r, 'a> {
    Written(&'r Expr<'a>),
    /// One that the language supplies, as for `|>`.
    Evaluated(Operand),
}

pub struct Argument<'r, 'a> {
    pub name: Option<String>,
    pub value: ArgumentValue<'r, 'a>,
    pub is_spread: bool,
    /// If it is a variable, it is read after all the other arguments have been evaluated.
    pub is_read_late: bool,
}

impl<'r, 'a> Argument<'r, 'a> {
    pub fn positional(value: &'r Expr<'a>) -> Self {
        Self { name: None, value: ArgumentValue::Written(value), is_spread: false, is_read_late: false }
    }

    pub fn evaluated(value: Operand) -> Self {
        Self { name: None, value: ArgumentValue::Evaluated(value), is_spread: false, is_read_late: false }
    }

    pub fn list(arguments: &'r [Arg<'a>]) -> Vec<Self> {
        let convert = |argument: &'r Arg<'a>| {
            let name = argument.name.as_ref().map(|name| name.join_parts().into_owned());
            Some(Self { name, is_spread: argument.is_spread(), ..Self::positional(argument.value()?) })
        };
        arguments.iter().filter_map(convert).collect()
    }

    pub fn is_positional(&self) -> bool {
        self.name.is_none() && !self.is_spread
    }

    pub fn written(&self) -> Option<&'r Expr<'a>> {
        match self.value {
            ArgumentValue::Written(expr) => Some(expr),
            ArgumentValue::Evaluated(_) => None,
        }
    }
}

/// What evaluating an expression can do before the operation that takes its value runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    None,
    /// It may warn or throw, but it has no assignment or call.
    Diagnostics,
    Any,
}

fn effect(expr: &Expr) -> Effect {
    let computes = |operands: &[&Expr]| {
        let harmless = operands.iter().all(|operand| effect(operand) != Effect::Any);
        if harmless { Effect::Diagnostics } else { Effect::Any }
    };
    match &bare(expr).kind {
        ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::String(_) | ExprKind::Bool(_) | ExprKind::Null => {
            Effect::None
        }
        ExprKind::Variable(_) | ExprKind::Identifier(_) | ExprKind::MagicConst(_) => Effect::None,
        ExprKind::Array(elements) if elements.is_empty() => Effect::None,
        ExprKind::Name(_) => Effect::Diagnostics,
        ExprKind::ClassConstAccess(access) => computes(&[access.class]),
        ExprKind::PropertyAccess(access) => computes(&[access.object, access.property]),
        ExprKind::ArrayAccess(access) => access.index.map_or(Effect::Any, |key| computes(&[access.array, key])),
        ExprKind::Binary(binary) if binary.op != BinaryOp::Pipe => computes(&[binary.right, binary.left]),
        ExprKind::UnaryPrefix(unary) => match unary.op {
            UnaryPrefixOp::PreIncrement | UnaryPrefixOp::PreDecrement => Effect::Any,
            _ => computes(&[unary.operand]),
        },
        _ => Effect::Any,
    }
}

/// How an expression that is not a variable passes to a parameter by reference.
fn mode_of_value(expr: &Expr) -> ArgumentMode {
    match bare(expr).kind {
        _ if is_call(expr) => ArgumentMode::Result,
        ExprKind::New(_) | ExprKind::Include(..) | ExprKind::Eval(_) | ExprKind::Yield(_) => ArgumentMode::Result,
        _ => ArgumentMode::Temporary,
    }
}

/// More are gathered in an array one by one, since all of an operation's operands are alive at once.
pub(super) const MAX_LISTED_ARGUMENTS: usize = 256;

const TEMPORARY_WRITE: &str = "Cannot use temporary expression in write context";

/// Whether a variable is an element of a value that is stored nowhere, as `[1][0]` is.
pub(super) fn is_in_temporary(variable: &Expr) -> bool {
    let innermost = std::iter::successors(Some(variable), |link| chain_base(link)).take_while(|link| is_variable(link));
    matches!(innermost.last().map(|link| &bare(link).kind), Some(ExprKind::ArrayAccess(access))
        if mode_of_value(access.array) == ArgumentMode::Temporary)
}

impl Lowerer<'_, '_> {
    /// For each of a list of operands: whether, if it is a variable, it must be read before the later ones are
    /// evaluated. Mere diagnostics cannot change a function's variable. One that may be unset must warn in its turn
    /// and at its line.
    pub(super) fn read_early(&self, operands: &[&Expr]) -> Vec<bool> {
        let Some(first_variable) = operands.iter().position(|operand| variable_name(operand).is_some()) else {
            return vec![false; operands.len()];
        };
        let mut early = vec![false; operands.len()];
        let mut later = Effect::None;
        for index in (first_variable..operands.len()).rev() {
            let may_warn = variable_name(operands[index]).is_some_and(|name| {
                name != "this"
                    && self.function.slots.get(name).is_none_or(|&slot| self.function.code.may_be_unset(slot))
            });
            early[index] =
                may_warn || later == Effect::Any || later == Effect::Diagnostics && self.function.is(flag::TOP_LEVEL);
            if later != Effect::Any && index > first_variable {
                later = later.max(effect(operands[index]));
            }
        }
        early
    }

    /// `by_ref` is empty if the callee is not known. A reference to an element changes the array that holds it, and
    /// any variable may be a reference to that array.
    fn arguments_read_early(&self, arguments: &[Argument], by_ref: &[bool]) -> Vec<bool> {
        let written: Vec<_> = arguments.iter().filter_map(Argument::written).collect();
        let mut for_effects = self.read_early(&written);
        let (mut early, mut binds_element) = (vec![false; arguments.len()], false);
        for (index, argument) in arguments.iter().enumerate().rev() {
            let Some(expr) = argument.written() else { continue };
            let is_changed = binds_element && variable_name(expr).is_some();
            early[index] = (for_effects.pop() == Some(true) || is_changed) && !argument.is_read_late;
            binds_element |= by_ref.get(index) != Some(&false) && matches!(bare(expr).kind, ExprKind::ArrayAccess(_));
        }
        early
    }

    /// The operands of a direct call. `by_ref` says which of the arguments are passed as references.
    pub(super) fn known_arguments(&mut self, arguments: &[Argument], by_ref: &[bool]) -> Vec<Operand> {
        let early = self.arguments_read_early(arguments, by_ref);
        (arguments.iter().enumerate())
            .map(|(index, argument)| match argument.value {
                ArgumentValue::Evaluated(operand) => operand,
                ArgumentValue::Written(expr) if by_ref[index] && is_in_temporary(expr) => {
                    self.error(expr.span, TEMPORARY_WRITE)
                }
                ArgumentValue::Written(expr) if by_ref[index] => self.reference_or_value(expr),
                ArgumentValue::Written(expr) if early[index] => self.value_now(expr),
                ArgumentValue::Written(expr) => self.expr(expr),
            })
            .collect()
    }

    /// Evaluates the arguments and calls a callee that is resolved at run time.
    pub(super) fn call(&mut self, callee: Operand, arguments: &[Argument], line: u32, is_used: bool) -> Operand {
        let (action, operands) =
            if arguments.len() <= MAX_LISTED_ARGUMENTS && arguments.iter().all(Argument::is_positional) {
                let early = self.arguments_read_early(arguments, &[]);
                let (mut operands, mut modes) = (vec![callee], Vec::new());
                for (position, argument) in arguments.iter().enumerate() {
                    let (operand, mode) = self.argument(callee, position, Operand::Absent, argument, early[position]);
                    operands.push(operand);
                    modes.push(mode);
                }
                (Action::Call(modes), operands)
            } else {
                (Action::Op(Op::CallWithArray), vec![callee, self.argument_array(callee, arguments)])
            };
        self.on_line(line, |this| {
            if !is_used {
                this.emit(Op::CheckDiscard, [callee]);
            }
            this.emit_action(action, operands)
        })
    }

    fn argument_array(&mut self, callee: Operand, arguments: &[Argument]) -> Operand {
        let mut array = self.emit(Op::NewArray, [Operand::Immediate(arguments.len() as u32)]);
        for (position, argument) in arguments.iter().enumerate() {
            array = match argument.written() {
                Some(source) if argument.is_spread => {
                    let source = self.expr(source);
                    let source = self.addressable(source);
                    self.emit(Op::SpreadArguments, [callee, array, source])
                }
                _ => {
                    let name = argument.name.as_ref().map_or(Operand::Absent, |name| self.string(name));
                    let (value, mode) = self.argument(callee, position, name, argument, true);
                    self.emit(Op::AddArgument, [callee, array, name, value, Operand::Immediate(mode as u32)])
                }
            };
        }
        array
    }

    fn argument(
        &mut self,
        callee: Operand,
        position: usize,
        name: Operand,
        argument: &Argument,
        early: bool,
    ) -> (Operand, ArgumentMode) {
        let expr = match argument.value {
            ArgumentValue::Evaluated(operand) => return (operand, ArgumentMode::Temporary),
            ArgumentValue::Written(expr) => bare(expr),
        };
        if let ExprKind::Assign(assignment) = &expr.kind
            && assignment.by_ref
        {
            return (self.reference_assignment(assignment).1, ArgumentMode::Result);
        }
        if !is_referenceable(expr) {
            return (self.expr(expr), mode_of_value(expr));
        }
        let position = Operand::Immediate(position as u32);
        let path = self.path(expr, false);
        if let (Root::Direct(variable @ Operand::Var(_)), []) = (path.root, &path.links[..]) {
            return match early {
                true => (self.emit(Op::PassVariable, [callee, position, name, variable]), ArgumentMode::Ready),
                false => (variable, ArgumentMode::Variable),
            };
        }
        if name == Operand::Absent
            && let Some(place) = self.argument_place(&path, callee, position)
        {
            return (self.emit(Op::PassVariable, [callee, position, name, place]), ArgumentMode::Ready);
        }
        let by_ref = self.emit(Op::TakesReference, [callee, position, name]);
        let value = self.choose(
            by_ref,
            |this| match is_in_temporary(expr) {
                true => this.throw_error(TEMPORARY_WRITE),
                false => this.make_reference(&path),
            },
            |this| this.read(&path, false),
        );
        (value, ArgumentMode::Ready)
    }
}
