//! `try` and `@`.
//!
//! A `finally` block is lowered once. Whatever enters it passes the number of the way in which to go on, and leaves a
//! pending exception or a returned value in a variable of the compiler's own.

use std::collections::HashMap;

use phpc_abi::decl::flag;
use phpc_abi::ops::Op;

use super::Lowerer;
use super::builder::Merge;
use super::classes::ClassRef;
use super::jumps::{Exit, Region, RegionKind};
use super::paths::Root;
use crate::ir::{BlockId, Operand, Terminator, Var};
use crate::syntax::{CatchClause, Span, Stmt, TryCatchStmt, is_superglobal};

pub struct Finally {
    entry: Merge,
    pub pending: Pending,
    /// The ways to go on, by number. Any other number means that an exception is pending.
    exits: Vec<Exit>,
    numbers: HashMap<Exit, usize>,
}

#[derive(Clone, Copy)]
pub struct Pending {
    exception: Var,
    /// Made by the first `return` that needs it.
    result: Option<Var>,
}

impl Lowerer<'_, '_> {
    /// Lowers `body` with its exceptions going to a new block, which is returned.
    fn guard<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> (BlockId, T) {
        let (handler, first) = (self.new_block(), self.new_block());
        let outer = self.function.code.handler.replace(handler);
        self.start(first);
        let result = body(self);
        self.function.code.handler = outer;
        (handler, result)
    }

    fn rethrow(&mut self, exception: Operand) {
        self.emit(Op::Rethrow, [exception]);
        self.end_unreachable();
    }

    pub(super) fn silence<T>(&mut self, operand: impl FnOnce(&mut Self) -> T) -> T {
        let level = self.emit(Op::BeginSilence, []);
        let (handler, value) = self.guard(operand);
        let end = self.new_block();
        self.jump(end);
        self.start(handler);
        self.emit(Op::EndSilence, [level]);
        let exception = self.emit(Op::Catch, []);
        self.rethrow(exception);
        self.start(end);
        self.emit(Op::EndSilence, [level]);
        value
    }

    pub(super) fn try_statement(&mut self, attempt: &TryCatchStmt, span: Span) {
        let Some(cleanup) = attempt.finally else { return self.try_catch(&attempt.body.stmts, &attempt.catches) };
        self.function.output.decl.flags |= flag::HAS_FINALLY;
        let (entry, end, depth) = (self.new_merge(), self.new_block(), self.function.regions.len());
        let pending = Pending { exception: self.function.add_variable(Default::default()), result: None };
        let kind = RegionKind::Guarded(Finally { entry, pending, exits: Vec::new(), numbers: HashMap::new() });
        self.function.regions.push(Region { span: Span::new(span.start, cleanup.span.start), kind });
        let (handler, ()) = self.guard(|this| {
            this.try_catch(&attempt.body.stmts, &attempt.catches);
            this.take_exit(Exit::Jump(end, depth));
        });
        self.start(handler);
        let exception = self.emit(Op::Catch, []);
        self.emit(Op::Stash, [Operand::Var(pending.exception), exception]);
        let thrown = self.int(-1);
        self.finish_merge(entry, thrown);
        self.finally_block(&cleanup.stmts, cleanup.span);
        self.start(end);
    }

    fn try_catch(&mut self, body: &[Stmt], catches: &[CatchClause]) {
        let Some(first) = catches.first() else { return self.statements(body) };
        let end = self.new_block();
        let (handler, ()) = self.guard(|this| this.statements(body));
        self.jump(end);
        self.start(handler);
        self.at(first.span);
        let exception = self.emit(Op::Catch, []);
        for clause in catches {
            let (caught, next_clause) = (self.new_block(), self.new_block());
            self.at(clause.span);
            for class in clause.types.iter() {
                let matches = match self.named_class_ref(class) {
                    ClassRef::Named(name) => self.emit(Op::InstanceOfNamed, [exception, name]),
                    class => {
                        let class = self.fetch_class(class);
                        self.emit(Op::InstanceOf, [exception, class])
                    }
                };
                let next_class = self.new_block();
                self.branch(matches, caught, next_class);
                self.start(next_class);
            }
            self.jump(next_clause);
            self.start(caught);
            // PHP gives the name of a superglobal a local variable here, which no other code can name.
            match clause.var.map(|variable| variable.or_error()).filter(|name| !is_superglobal(name)) {
                Some(name) => {
                    let variable = self.variable_path(name);
                    if let Root::Direct(target) = variable.root {
                        self.emit(Op::CheckCaught, [target, exception]);
                    }
                    self.assign(&variable, exception)
                }
                None => self.emit(Op::Discard, [exception]),
            };
            self.statements(&clause.body.stmts);
            self.jump(end);
            self.start(next_clause);
        }
        self.rethrow(exception);
        self.start(end);
    }

    /// Goes to the `finally` block of the region at `index`, noting that `exit` is to be taken after it.
    pub(super) fn enter_finally(&mut self, index: usize, mut exit: Exit) {
        let RegionKind::Guarded(finally) = &self.function.regions[index].kind else { return };
        let (entry, mut pending) = (finally.entry, finally.pending);
        if let Exit::Return(value @ Operand::Temp(_)) = exit {
            let result = *pending.result.get_or_insert_with(|| self.function.add_variable(Default::default()));
            self.emit(Op::Stash, [Operand::Var(result), value]);
            exit = Exit::Return(Operand::Var(result));
        }
        let RegionKind::Guarded(finally) = &mut self.function.regions[index].kind else { return };
        finally.pending = pending;
        let number = *finally.numbers.entry(exit).or_insert_with(|| {
            finally.exits.push(exit);
            finally.exits.len() - 1
        });
        let number = self.int(number as i64);
        self.jump_with(entry, number);
    }

    /// Gives up what a `finally` block was going to do at its end.
    pub(super) fn drop_pending(&mut self, pending: Pending) {
        for variable in pending.result.into_iter().chain([pending.exception]) {
            self.emit(Op::Unstash, [Operand::Var(variable)]);
        }
    }

    /// Lowers the `finally` block of the innermost region, and ends that region.
    fn finally_block(&mut self, body: &[Stmt], span: Span) {
        let Some(Region { kind: RegionKind::Guarded(mut finally), .. }) = self.function.regions.pop() else { return };
        let (index, pending, exits) = (finally.entry.value, finally.pending, std::mem::take(&mut finally.exits));
        self.function.regions.push(Region { span, kind: RegionKind::Finally(finally) });
        let (handler, ()) = self.guard(|this| this.statements(body));
        self.function.regions.pop();
        let (cases, default) = (exits.iter().map(|_| self.new_block()).collect::<Vec<_>>(), self.new_block());
        self.terminate(Terminator::Switch { index, cases: cases.clone(), default });

        self.start(handler);
        let exception = self.emit(Op::Catch, []);
        let earlier = self.emit(Op::Unstash, [Operand::Var(pending.exception)]);
        let exception = self.emit(Op::ChainException, [exception, earlier]);
        if let Some(result) = pending.result {
            // A destructor of what was to be returned may throw too.
            let (handler, ()) = self.guard(|this| _ = this.emit(Op::Unstash, [Operand::Var(result)]));
            let quiet = self.new_block();
            self.jump(quiet);
            self.start(handler);
            let later = self.emit(Op::Catch, []);
            let later = self.emit(Op::ChainException, [later, exception]);
            self.rethrow(later);
            self.start(quiet);
        }
        self.rethrow(exception);

        self.start(default);
        let exception = self.emit(Op::Unstash, [Operand::Var(pending.exception)]);
        self.rethrow(exception);

        for (block, mut exit) in cases.into_iter().zip(exits) {
            self.start(block);
            if let Exit::Return(value @ Operand::Var(_)) = &mut exit {
                *value = self.emit(Op::Unstash, [*value]);
                if self.function.is(flag::BY_REF) {
                    // The block may have assigned to what is returned.
                    *value = self.check_return(*value);
                }
            }
            self.take_exit(exit);
        }
    }
}
