//! Assignment in all its forms, destructuring, and `unset`.

use phpc_abi::ops::{Op, Operator, Step};

use super::Lowerer;
use super::paths::{Change, ChangeOps, Link, Path, Root};
use crate::ir::Operand;
use crate::syntax::{ArrayElement, AssignExpr, AssignOp, Expr, ExprKind, bare, chain_base, variable_name};

/// Whether a destructuring pattern binds any element by reference.
pub fn binds_references(pattern: &Expr) -> bool {
    matches!(&pattern.kind, ExprKind::Array(elements) if elements.iter().any(element_binds_references))
}

fn element_binds_references(element: &ArrayElement) -> bool {
    element.is_by_ref() || binds_references(element.value())
}

fn operator(assignment: AssignOp) -> Option<Operator> {
    Some(match assignment {
        AssignOp::Plus => Operator::Add,
        AssignOp::Minus => Operator::Sub,
        AssignOp::Mul => Operator::Mul,
        AssignOp::Div => Operator::Div,
        AssignOp::Mod => Operator::Mod,
        AssignOp::Pow => Operator::Pow,
        AssignOp::Concat => Operator::Concat,
        AssignOp::BitwiseAnd => Operator::BitAnd,
        AssignOp::BitwiseOr => Operator::BitOr,
        AssignOp::BitwiseXor => Operator::BitXor,
        AssignOp::ShiftLeft => Operator::ShiftLeft,
        AssignOp::ShiftRight => Operator::ShiftRight,
        _ => return None,
    })
}

impl Lowerer<'_, '_> {
    pub(super) fn assignment(&mut self, assignment: &AssignExpr) -> Operand {
        let AssignExpr { target, value, .. } = *assignment;
        if let ExprKind::Array(elements) = &target.kind {
            let source = if binds_references(target) { self.reference_or_value(value) } else { self.expr(value) };
            let source = self.read_now(source);
            self.destructure(elements, source);
            return source;
        }
        if assignment.by_ref {
            return self.reference_assignment(assignment).0;
        }
        if assignment.op == AssignOp::Coalesce {
            return self.coalescing_assignment(target, value);
        }
        if assignment.op == AssignOp::Assign && variable_name(target) == Some("this") {
            return self.error(target.span, "Cannot re-assign $this");
        }
        let path = self.path(target, false);
        let value = self.assigned_value(target, value);
        if assignment.op == AssignOp::Assign || !matches!(path.root, Root::Direct(_)) {
            self.at(target.span);
        }
        match operator(assignment.op) {
            Some(operator) => {
                self.define_before_update(&path, value);
                let ops = ChangeOps(Op::AssignOp, Op::DimAssignOp, Op::PropAssignOp, Op::StaticPropAssignOp);
                self.change(&path, Change::Update, ops, &[value, Operand::Immediate(operator as u32)])
            }
            None => self.assign(&path, value),
        }
    }

    /// An unset variable becomes null even if the operator then throws.
    fn define_before_update(&mut self, path: &Path, value: Operand) {
        let may_be_unset = |operand| matches!(operand, Operand::Var(var) if self.function.code.may_be_unset(var));
        let (Root::Direct(variable), []) = (path.root, &path.links[..]) else { return };
        if may_be_unset(variable) && !may_be_unset(value) {
            let is_defined = self.emit(Op::IsDefined, [variable]);
            let (define, end) = (self.new_block(), self.new_block());
            self.branch(is_defined, end, define);
            self.start(define);
            self.emit(Op::Copy, [variable]);
            // A handler of the warning may have set it.
            let value = self.emit(Op::CopyQuiet, [variable]);
            self.emit(Op::Assign, [variable, value]);
            self.start(end);
        }
    }

    /// The right side. In `$a[…] = $a` it is read before the fetches on the left change it.
    fn assigned_value(&mut self, target: &Expr, value: &Expr) -> Operand {
        let operand = self.expr(value);
        let is_element = matches!(bare(target).kind, ExprKind::ArrayAccess(_));
        let root = std::iter::successors(Some(target), |link| chain_base(link)).last().and_then(variable_name);
        if is_element && root.is_some() && root == variable_name(value) { self.read_now(operand) } else { operand }
    }

    pub(super) fn assign(&mut self, path: &Path, value: Operand) -> Operand {
        let ops = ChangeOps(Op::Assign, Op::DimAssign, Op::PropAssign, Op::StaticPropAssign);
        self.change(path, Change::Write, ops, &[value])
    }

    pub(super) fn bind(&mut self, path: &Path, reference: Operand) -> Operand {
        let ops = ChangeOps(Op::BindRef, Op::DimBindRef, Op::PropBindRef, Op::StaticPropBindRef);
        self.change(path, Change::Write, ops, &[reference])
    }

    /// `$target = &$value`. Gives the value, and the reference.
    pub(super) fn reference_assignment(&mut self, assignment: &AssignExpr) -> (Operand, Operand) {
        let path = self.path(assignment.target, false);
        if let (Some(source @ Operand::Var(variable)), Some((Link::Dim(_), _))) =
            (self.plain_variable(assignment.value), path.links.last())
            && self.function.code.may_be_unset(variable)
            && !matches!(path.root, Root::Direct(root) if root == source)
        {
            return self.bind_before_creating(&path, source);
        }
        let reference = self.reference_or_value(assignment.value);
        (self.bind(&path, reference), reference)
    }

    /// An unset variable is created only once the element has been fetched, which may read it or throw.
    fn bind_before_creating(&mut self, element: &Path, variable: Operand) -> (Operand, Operand) {
        let (is_defined, null) = (self.emit(Op::IsDefined, [variable]), self.null());
        let reference = self.choose(
            is_defined,
            |this| this.make_reference(&variable.into()),
            |this| this.make_reference(&null.into()),
        );
        let value = self.bind(element, reference);
        self.bind(&variable.into(), reference);
        (value, reference)
    }

    fn coalescing_assignment(&mut self, target: &Expr, value: &Expr) -> Operand {
        let path = self.path(target, true);
        let current = self.read(&path, true);
        let is_set = self.emit(Op::IsSet, [current]);
        self.choose(
            is_set,
            |_| current,
            |this| {
                let value = this.assigned_value(target, value);
                this.assign(&path, value)
            },
        )
    }

    pub(super) fn step(&mut self, target: &Expr, step: Step) -> Operand {
        let path = self.path(target, false);
        let ops = ChangeOps(Op::IncDec, Op::DimIncDec, Op::PropIncDec, Op::StaticPropIncDec);
        self.change(&path, Change::Update, ops, &[Operand::Immediate(step as u32)])
    }

    pub(super) fn unset(&mut self, target: &Expr) {
        let path = self.path(target, false);
        self.change(&path, Change::Unset, ChangeOps(Op::Unset, Op::DimUnset, Op::PropUnset, Op::StaticPropUnset), &[]);
    }

    /// Stores a value that is already evaluated in a variable or a pattern, as `foreach` and patterns do.
    pub(super) fn store(&mut self, target: &Expr, value: Operand, by_ref: bool) {
        if let ExprKind::Array(elements) = &bare(target).kind {
            return self.destructure(elements, value);
        }
        let path = self.path(target, false);
        if by_ref {
            self.bind(&path, value);
        } else {
            self.assign(&path, value);
        }
    }

    fn destructure(&mut self, elements: &[ArrayElement], source: Operand) {
        for (position, element) in elements.iter().enumerate() {
            if matches!(element.value().kind, ExprKind::Omit) {
                continue;
            }
            let key = match &element.key {
                Some(key) => self.expr(key),
                None => self.int(position as i64),
            };
            let mut value = if element_binds_references(element) {
                let source = self.addressable(source);
                self.emit(Op::ListRef, [source, key])
            } else {
                self.emit(Op::ListRead, [source, key])
            };
            if element.is_by_ref() {
                // An element that could not be referenced has had its notice, and must not get a second.
                value = self.emit(Op::MakeRef, [value]);
            }
            self.store(element.value(), value, element.is_by_ref());
        }
        if let Operand::Temp(_) = source {
            self.emit(Op::Discard, [source]);
        }
    }

    /// Lowers a statement such as `[$a, $b] = [$b, $a];` without making the array. Returns whether it is one.
    pub(super) fn parallel_assignment(&mut self, assignment: &AssignExpr) -> bool {
        let (ExprKind::Array(targets), ExprKind::Array(values)) = (&assignment.target.kind, &assignment.value.kind)
        else {
            return false;
        };
        let is_plain = |element: &ArrayElement| {
            element.key.is_none()
                && !element.is_spread()
                && !element_binds_references(element)
                && !matches!(element.value().kind, ExprKind::Omit)
        };
        if targets.len() != values.len() || !targets.iter().chain(values.iter()).all(is_plain) {
            return false;
        }
        let values: Vec<_> = values.iter().map(|element| self.value_now(element.value())).collect();
        for (target, value) in targets.iter().zip(values) {
            self.store(target.value(), value, false);
        }
        true
    }
}
