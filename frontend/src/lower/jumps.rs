//! `break`, `continue`, `goto` and `return`, which must end the loops and run the `finally` blocks that they leave.

use phpc_abi::decl::{flag, keyword};
use phpc_abi::ops::Op;
use phpc_abi::types::Tags;

use super::Lowerer;
use super::exceptions::Finally;
use crate::diagnostics::Severity;
use crate::ir::{BlockId, Operand, Terminator};
use crate::syntax::{Expr, ExprKind, Span, bare, is_referenceable};

/// A statement around the code that is being lowered.
pub struct Region {
    pub span: Span,
    pub kind: RegionKind,
}

pub enum RegionKind {
    /// A loop, or a `switch` if it has no next round.
    Loop { exit: BlockId, next_round: Option<BlockId>, held: Option<Held>, handler: Option<BlockId> },
    /// The `try` and `catch` blocks of a statement that has a `finally`.
    Guarded(Finally),
    /// The `finally` block itself.
    Finally(Finally),
}

/// A temporary that lives as long as a loop, and the operation that ends its life.
pub type Held = (Op, Operand);

/// Where control is going when it leaves regions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Exit {
    /// To a block that lies within this many regions.
    Jump(BlockId, usize),
    Return(Operand),
}

impl Lowerer<'_, '_> {
    pub(super) fn in_loop(
        &mut self,
        span: Span,
        exit: BlockId,
        next_round: Option<BlockId>,
        held: Option<Held>,
        body: impl FnOnce(&mut Self),
    ) {
        let handler = self.function.code.handler;
        self.function.regions.push(Region { span, kind: RegionKind::Loop { exit, next_round, held, handler } });
        body(self);
        self.function.regions.pop();
    }

    /// Ends the block after an operation that never succeeds, keeping alive what the loops around it hold.
    pub(super) fn end_unreachable(&mut self) {
        for index in (0..self.function.regions.len()).rev() {
            if let RegionKind::Loop { held: Some((end, temp)), .. } = self.function.regions[index].kind {
                self.emit(end, [temp]);
            }
        }
        self.terminate(Terminator::Unreachable);
    }

    /// Goes as far as the first `finally` on the way, at whose end the rest of the way is taken.
    pub(super) fn take_exit(&mut self, exit: Exit) {
        let handler = self.function.code.handler;
        self.leave_regions(exit);
        self.function.code.handler = handler;
    }

    fn leave_regions(&mut self, exit: Exit) {
        let depth = match exit {
            Exit::Jump(_, depth) => depth,
            Exit::Return(_) => 0,
        };
        for index in (depth..self.function.regions.len()).rev() {
            match &self.function.regions[index].kind {
                RegionKind::Loop { held: None, .. } => {}
                &RegionKind::Loop { held: Some((end, temp)), handler, .. } => {
                    // What a destructor throws here is thrown at the end of the loop, outside any `try` within it.
                    if std::mem::replace(&mut self.function.code.handler, handler) != handler {
                        let outside = self.new_block();
                        self.start(outside);
                    }
                    self.emit(end, [temp]);
                }
                RegionKind::Finally(finally) => self.drop_pending(finally.pending),
                RegionKind::Guarded(_) => return self.enter_finally(index, exit),
            }
        }
        match exit {
            Exit::Jump(target, _) => self.jump(target),
            Exit::Return(value) => self.leave_function(value),
        }
    }

    pub(super) fn leave_function(&mut self, mut value: Operand) {
        if self.function.is(flag::GENERATOR) {
            self.emit(Op::GeneratorReturn, [value]);
            value = self.null();
        }
        self.terminate(Terminator::Return(value));
    }

    pub(super) fn leave_loop(&mut self, depth: Option<&Expr>, continues: bool, span: Span) {
        let depth = match depth.map(|depth| &bare(depth).kind) {
            Some(&ExprKind::Int(depth)) if depth > 0 => depth as usize,
            _ => 1,
        };
        let mut loops =
            self.function.regions.iter().enumerate().rev().filter_map(|(index, region)| match region.kind {
                RegionKind::Loop { exit, next_round, .. } => Some((index, exit, next_round)),
                _ => None,
            });
        // The parser has reported a depth that is too great.
        let Some((index, exit, next_round)) = loops.nth(depth - 1) else { return };
        if continues && next_round.is_none() {
            let count = if depth == 1 { String::new() } else { format!(" {depth}") };
            let hint = loops.next().map(|_| format!(". Did you mean to use \"continue {}\"?", depth + 1));
            let hint = hint.unwrap_or_default();
            let message = format!("\"continue{count}\" targeting switch is equivalent to \"break{count}\"{hint}");
            self.report(Severity::Warning, span, message);
        }
        self.take_exit(Exit::Jump(next_round.filter(|_| continues).unwrap_or(exit), index + 1));
    }

    fn label_block(&mut self, label: &str) -> BlockId {
        if !self.function.label_blocks.contains_key(label) {
            let block = self.new_block();
            self.function.label_blocks.insert(label.to_owned(), block);
        }
        self.function.label_blocks[label]
    }

    pub(super) fn label(&mut self, label: &str) {
        let block = self.label_block(label);
        self.start(block);
    }

    pub(super) fn goto(&mut self, label: &str) {
        // The parser has reported a label that is missing, or is in a loop or `finally` that the jump is not in.
        let Some(&offset) = self.function.facts.labels.get(label) else { return };
        let holds_label = |region: &&Region| (region.span.start..region.span.end).contains(&offset);
        let depth = self.function.regions.iter().take_while(holds_label).count();
        let block = self.label_block(label);
        self.take_exit(Exit::Jump(block, depth));
    }

    pub(super) fn return_statement(&mut self, expr: Option<&Expr>, span: Span) {
        let by_ref = self.function.is(flag::BY_REF) && !self.function.is(flag::GENERATOR);
        let mut value = match expr {
            Some(expr) if by_ref => self.reference_or_value(expr),
            Some(expr) => self.expr(expr),
            None => self.null(),
        };
        if expr.is_some() {
            self.convert_returned_object(value);
            value = self.check_return(value);
        } else {
            self.at(span);
            self.check_bare_return(span);
        }
        if by_ref && !expr.is_some_and(is_referenceable) {
            value = self.returned_reference(value);
        }
        // Leaving the regions runs code. A variable is read after a loop's destructors, but before a `finally`.
        let reads_first = |region: &Region| match region.kind {
            RegionKind::Loop { held: None, .. } => false,
            RegionKind::Guarded(_) => true,
            _ => !matches!(value, Operand::Var(_)),
        };
        if self.function.regions.iter().any(reads_first) {
            let may_be_reference = self.tags_of(value).intersects(Tags::REF);
            value = if may_be_reference && !by_ref { self.emit(Op::Copy, [value]) } else { self.read_now(value) };
        }
        self.take_exit(Exit::Return(value));
    }

    /// Where a variable's object can be returned only as a string, PHP converts it in the variable, which frees it.
    fn convert_returned_object(&mut self, variable: Operand) {
        let takes_objects = keyword::OBJECT | keyword::CALLABLE | keyword::ITERABLE | keyword::STATIC;
        let converts = self.function.output.signature.return_type.as_ref().is_some_and(|ty| {
            ty.keywords & (keyword::STRING | takes_objects) == keyword::STRING && ty.classes.is_empty()
        });
        // Before a `finally`, it is a copy that is returned.
        let is_copied = self.function.regions.iter().any(|region| matches!(region.kind, RegionKind::Guarded(_)));
        let is_variable = matches!(variable, Operand::Var(_));
        if !converts || is_copied || !is_variable || self.strict_types || self.function.is(flag::GENERATOR) {
            return;
        }
        let (convert, done) = (self.new_block(), self.new_block());
        let is_defined = self.emit(Op::IsDefined, [variable]);
        let undefined = self.when(is_defined);
        let is_object = self.emit(Op::HasTag, [variable, Operand::Immediate(Tags::OBJECT.0)]);
        self.branch(is_object, convert, done);
        self.start(convert);
        let text = self.check_return(variable);
        // Whatever shares a reference with the variable keeps the object.
        self.emit(Op::Unset, [variable]);
        self.emit(Op::Assign, [variable, text]);
        self.jump(done);
        self.start(undefined);
        self.start(done);
    }

    fn check_bare_return(&mut self, span: Span) {
        let ty = self.function.output.signature.return_type.as_ref().filter(|_| !self.function.is(flag::GENERATOR));
        if let Some(ty) = ty.filter(|ty| !matches!(ty.keywords, keyword::VOID | keyword::NEVER)) {
            let kind = if self.class.is_some() { "method" } else { "function" };
            let takes_null = ty.keywords & keyword::NULL != 0;
            let hint = if takes_null { " (did you mean \"return null;\" instead of \"return;\"?)" } else { "" };
            self.error(span, format!("A {kind} with return type must return a value{hint}"));
        }
    }

    /// What happens at the closing brace of a function.
    pub(super) fn implicit_return(&mut self) {
        if !self.is_open() {
            return;
        }
        let mut value = self.null();
        if !self.function.is(flag::GENERATOR) {
            if self.function.output.signature.return_type.is_some() && !self.returns_void() {
                value = self.emit(Op::CheckReturn, [Operand::Absent]);
            } else if self.function.is(flag::BY_REF) {
                value = self.returned_reference(value);
            }
        }
        self.leave_function(value);
    }

    fn returns_void(&self) -> bool {
        self.function.output.signature.return_type.as_ref().is_some_and(|ty| ty.keywords == keyword::VOID)
    }

    fn returned_reference(&mut self, value: Operand) -> Operand {
        self.emit(Op::ResultToRef, [value, Operand::Immediate(0)])
    }

    pub(super) fn check_return(&mut self, value: Operand) -> Operand {
        let ty = self.function.output.signature.return_type.as_ref().filter(|_| !self.function.is(flag::GENERATOR));
        let passes = ty.is_none_or(|ty| {
            ty.keywords == keyword::MIXED
                || self.tags_of(value).within(ty.accepted_tags())
                || value == Operand::This && ty.keywords & keyword::STATIC != 0
        });
        if passes { value } else { self.emit(Op::CheckReturn, [value]) }
    }
}
