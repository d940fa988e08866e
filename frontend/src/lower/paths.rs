//! Variables, elements and properties. As in PHP, all the keys and names of `$a[f()]->{g()}` are evaluated first,
//! into a [`Path`], and the fetches come afterwards, once the right side of an assignment is known too.

use phpc_abi::decl::{ConstExpr, flag};
use phpc_abi::ops::{Access, Op, Scope};
use phpc_abi::types::Tags;

use super::Lowerer;
use super::builder::flag_operand;
use super::classes::ClassRef;
use crate::diagnostics::Severity;
use crate::ir::{BlockId, Operand, Var};
use crate::syntax::{Expr, ExprKind, bare, is_call, is_referenceable, is_superglobal, is_variable, variable_name};

pub const RESPONSE_HEADER: &str = "http_response_header";

#[derive(Clone, Copy)]
pub enum Root {
    /// A variable, `$this`, or a value.
    Direct(Operand),
    Named(Operand, Scope),
    StaticProperty(ClassRef, Operand),
}

#[derive(Clone, Copy)]
pub enum Link {
    /// The key is `Absent` in `$a[]`.
    Dim(Operand),
    Property(Operand),
}

#[derive(Clone)]
pub struct Path {
    pub root: Root,
    /// Each with its line.
    pub links: Vec<(Link, u32)>,
}

impl From<Operand> for Path {
    fn from(operand: Operand) -> Self {
        Root::Direct(operand).into()
    }
}

impl From<Root> for Path {
    fn from(root: Root) -> Self {
        Self { root, links: Vec::new() }
    }
}

/// What is about to be done to the end of a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Write,
    /// Reading and then writing.
    Update,
    Unset,
}

impl Change {
    /// How to fetch what `next` is applied to.
    fn access(self, next: Option<Link>) -> Access {
        match (self, next) {
            (Self::Unset, Some(Link::Property(_))) => Access::UnsetProperty,
            (Self::Unset, _) => Access::UnsetDim,
            (Self::Write, Some(Link::Property(_))) => Access::WriteProperty,
            (Self::Write, _) => Access::WriteDim,
            (Self::Update, Some(Link::Property(_))) => Access::UpdateProperty,
            (Self::Update, _) => Access::UpdateDim,
        }
    }
}

/// The operations that make one kind of change to a variable, an element, a property and a static property.
pub struct ChangeOps(pub Op, pub Op, pub Op, pub Op);

fn has_slot(name: &str) -> bool {
    !matches!(name, "this" | "GLOBALS") && !is_superglobal(name)
}

impl Lowerer<'_, '_> {
    /// The slot of a variable that is neither `$this` nor a superglobal.
    pub(super) fn variable(&mut self, name: &str) -> Var {
        if let Some(&var) = self.function.slots.get(name) {
            return var;
        }
        let var = self.function.add_variable(self.bytes(name));
        self.function.slots.insert(name.to_owned(), var);
        var
    }

    pub(super) fn this(&mut self) -> Operand {
        self.function.output.decl.flags |= flag::USES_THIS;
        if self.function.has_this { Operand::This } else { self.emit(Op::This, []) }
    }

    pub(super) fn variable_path(&mut self, name: &str) -> Path {
        match name {
            _ if has_slot(name) => Operand::Var(self.variable(name)).into(),
            "this" => self.this().into(),
            "GLOBALS" => self.emit(Op::Globals, []).into(),
            _ => Root::Named(self.string(name), Scope::Global).into(),
        }
    }

    /// The slot of `expr`, if it is a variable that has one.
    pub(super) fn plain_variable(&mut self, expr: &Expr) -> Option<Operand> {
        let name = variable_name(expr).filter(|name| has_slot(name))?;
        Some(Operand::Var(self.variable(name)))
    }

    /// Evaluates everything in `expr` but its fetches. `quiet` is for those that a `?->` makes it run after all.
    pub(super) fn path(&mut self, expr: &Expr, quiet: bool) -> Path {
        let expr = bare(expr);
        self.at(expr.span);
        if let Some(name) = variable_name(expr) {
            return self.variable_path(name);
        }
        let (mut path, link) = match &expr.kind {
            ExprKind::VariableVariable(name) => {
                self.function.output.named_scope = true;
                return Root::Named(self.expr(name), Scope::Local).into();
            }
            ExprKind::ArrayAccess(access) => {
                if let (Some("GLOBALS"), Some(name)) = (variable_name(access.array), access.index) {
                    return Root::Named(self.expr(name), Scope::Global).into();
                }
                let path = self.path(access.array, quiet);
                (path, Link::Dim(access.index.map_or(Operand::Absent, |key| self.expr(key))))
            }
            ExprKind::PropertyAccess(access) => {
                (self.path(access.object, quiet), Link::Property(self.property_name(access.property)))
            }
            ExprKind::NullsafePropertyAccess(access) => {
                let path = self.path(access.object, quiet);
                let object = self.read(&path, quiet);
                self.short_circuit_on_null(object, quiet);
                (object.into(), Link::Property(self.property_name(access.property)))
            }
            ExprKind::StaticPropertyAccess(access) => {
                return Root::StaticProperty(self.class_ref(access.class), self.expr(access.member)).into();
            }
            ExprKind::StaticPropertyAccessDynamic { class, member } => {
                return Root::StaticProperty(self.class_ref(class), self.static_member_name(member)).into();
            }
            _ => return self.chain_link(expr).into(),
        };
        path.links.push((link, self.line));
        path
    }

    fn property_name(&mut self, name: &Expr) -> Operand {
        let operand = self.expr(name);
        if !matches!(self.literal_value(operand), Some(ConstExpr::Array(_))) {
            return operand;
        }
        self.report(Severity::Warning, name.span, "Array to string conversion");
        self.string("Array")
    }

    /// The name in `A::$$name` or `A::${name}`.
    pub(super) fn static_member_name(&mut self, member: &Expr) -> Operand {
        self.expr(if let ExprKind::VariableVariable(name) = &member.kind { name } else { member })
    }

    /// Runs `lower` as a chain of its own, whose value is `when_cut` if a `?->` in it meets null.
    pub(super) fn chain(&mut self, when_cut: Operand, lower: impl FnOnce(&mut Self) -> Operand) -> Operand {
        let outer = self.function.short_circuit.take();
        let value = lower(self);
        let Some(cut) = std::mem::replace(&mut self.function.short_circuit, outer) else { return value };
        let merge = self.new_merge();
        self.jump_with(merge, value);
        self.start(cut);
        self.finish_merge(merge, when_cut)
    }

    /// The value of an expression that belongs to the current chain.
    pub(super) fn chain_link(&mut self, expr: &Expr) -> Operand {
        if is_variable(expr) {
            let path = self.path(expr, false);
            self.read(&path, false)
        } else if is_call(expr) {
            self.call_expression(bare(expr), true)
        } else {
            self.expr(expr)
        }
    }

    pub(super) fn short_circuit_on_null(&mut self, object: Operand, quiet: bool) {
        let cut: BlockId = self.function.short_circuit.unwrap_or_else(|| self.new_block());
        self.function.short_circuit = Some(cut);
        let next = self.new_block();
        if quiet {
            let is_set = self.emit(Op::IsSet, [object]);
            self.branch(is_set, next, cut);
        } else {
            let is_null = self.emit(Op::HasTag, [object, Operand::Immediate(Tags::NULL.0)]);
            self.branch(is_null, cut, next);
        }
        self.start(next);
    }

    /// A plain variable is given as it is, to be read by whatever takes it.
    pub(super) fn read(&mut self, path: &Path, quiet: bool) -> Operand {
        let mut value = match path.root {
            Root::Direct(operand) => {
                self.check_response_header(operand, quiet);
                operand
            }
            Root::Named(name, scope) => {
                self.emit(Op::NamedRead, [name, Operand::Immediate(scope as u32), flag_operand(quiet)])
            }
            Root::StaticProperty(class, name) => {
                let class = self.fetch_class(class);
                self.emit(Op::StaticPropRead, [class, name, flag_operand(quiet)])
            }
        };
        for &(mut link, line) in &path.links {
            self.line = line;
            if self.function.in_constant {
                if let Link::Property(name) = &mut link {
                    *name = self.emit(Op::ToStr, [*name]);
                }
                self.emit(Op::CheckConstantBase, [value, flag_operand(matches!(link, Link::Property(_)))]);
            }
            value = match link {
                Link::Dim(Operand::Absent) => self.throw_error("Cannot use [] for reading"),
                Link::Dim(key) => self.emit(if quiet { Op::DimReadQuiet } else { Op::DimRead }, [value, key]),
                Link::Property(name) => self.emit(if quiet { Op::PropReadQuiet } else { Op::PropRead }, [value, name]),
            };
        }
        value
    }

    fn is_response_header(&self, operand: Operand) -> bool {
        let names = &self.function.output.signature.variables;
        matches!(operand, Operand::Var(variable) if *names[variable.index()] == *RESPONSE_HEADER.as_bytes())
    }

    fn check_response_header(&mut self, operand: Operand, quiet: bool) {
        if !quiet && !self.function.has_own_response_header && self.is_response_header(operand) {
            let message = "The predefined locally scoped $http_response_header variable is deprecated, call \
                           http_get_last_response_headers() instead";
            self.report(Severity::Deprecated, self.text.start_of_line(self.line), message);
        }
    }

    /// Fetches the root and `links` to change them; the last is fetched with `access`.
    fn place(&mut self, root: Root, links: &[(Link, u32)], change: Change, access: Access) -> Operand {
        let access_at = |next: usize| {
            Operand::Immediate(links.get(next).map_or(access, |&(link, _)| change.access(Some(link))) as u32)
        };
        let mut place = match root {
            Root::Direct(operand) => {
                self.function.has_own_response_header |= self.is_response_header(operand);
                self.addressable(operand)
            }
            Root::Named(name, scope) => {
                self.emit(Op::NamedPlace, [name, Operand::Immediate(scope as u32), access_at(0)])
            }
            Root::StaticProperty(class, name) => {
                let class = self.fetch_class(class);
                self.emit(Op::StaticPropPlace, [class, name, access_at(0)])
            }
        };
        for (index, &(link, line)) in links.iter().enumerate() {
            self.line = line;
            place = match link {
                Link::Dim(key) => self.emit(Op::DimPlace, [place, key, access_at(index + 1)]),
                Link::Property(name) => self.emit(Op::PropPlace, [place, name, access_at(index + 1)]),
            };
        }
        place
    }

    /// Fetches an argument in whichever way the callee takes it, if the path is a plain one.
    pub(super) fn argument_place(&mut self, path: &Path, callee: Operand, position: Operand) -> Option<Operand> {
        let Root::Direct(mut place @ (Operand::Var(_) | Operand::This)) = path.root else { return None };
        if path.links.is_empty() || path.links.iter().any(|(link, _)| matches!(link, Link::Dim(Operand::Absent))) {
            return None;
        }
        for (index, &(link, line)) in path.links.iter().enumerate() {
            let access =
                path.links.get(index + 1).map_or(Access::Reference, |&(next, _)| Change::Write.access(Some(next)));
            let (op, part) = match link {
                Link::Dim(key) => (Op::DimArgument, key),
                Link::Property(name) => (Op::PropArgument, name),
            };
            self.line = line;
            place = self.emit(op, [place, part, Operand::Immediate(access as u32), callee, position]);
        }
        Some(place)
    }

    /// Applies to the end of the path whichever of `ops` fits it, with `operands` after those that say where.
    pub(super) fn change(&mut self, path: &Path, change: Change, ops: ChangeOps, operands: &[Operand]) -> Operand {
        let ChangeOps(on_variable, on_dim, on_property, on_static_property) = ops;
        let line = path.links.last().map_or(self.line, |&(_, line)| line);
        let (op, mut target) = match (path.links.split_last(), path.root) {
            (Some((&(last, _), links)), root) => {
                let container = self.place(root, links, change, change.access(Some(last)));
                match last {
                    Link::Dim(key) => (on_dim, vec![container, key]),
                    Link::Property(name) => (on_property, vec![container, name]),
                }
            }
            (None, Root::StaticProperty(class, name)) => (on_static_property, vec![self.fetch_class(class), name]),
            (None, Root::Named(name, scope)) if change == Change::Unset => {
                (Op::NamedUnset, vec![name, Operand::Immediate(scope as u32)])
            }
            (None, root) => (on_variable, vec![self.place(root, &[], change, change.access(None))]),
        };
        self.line = line;
        target.extend(operands);
        self.emit(op, target)
    }

    pub(super) fn make_reference(&mut self, path: &Path) -> Operand {
        let root = match path.root {
            // Binding the frame's own `$this` would let the reference replace it.
            Root::Direct(Operand::This) if path.links.is_empty() => Root::Direct(self.read_now(Operand::This)),
            root => root,
        };
        let place = self.place(root, &path.links, Change::Write, Access::Reference);
        self.emit(Op::MakeRef, [place])
    }

    /// A reference to a variable, or else the value of the expression, which a call may give as a reference.
    pub(super) fn reference_or_value(&mut self, expr: &Expr) -> Operand {
        if !is_referenceable(expr) {
            return self.expr(expr);
        }
        let path = self.path(expr, false);
        self.make_reference(&path)
    }

    /// `isset`, or with `truthy` the opposite of `empty`.
    pub(super) fn is_set(&mut self, expr: &Expr, truthy: bool) -> Operand {
        match variable_name(expr) {
            Some("this") => {
                self.function.output.decl.flags |= flag::USES_THIS;
                return self.emit(Op::HasThis, []);
            }
            Some("GLOBALS") => return self.bool(true),
            _ => {}
        }
        let when_cut = self.bool(false);
        self.chain(when_cut, |this| {
            let mut path = this.path(expr, true);
            let last = path.links.pop();
            let value = this.read(&path, true);
            this.line = last.map_or(this.line, |(_, line)| line);
            match last {
                Some((Link::Dim(key), _)) => this.emit(Op::DimIsSet, [value, key, flag_operand(truthy)]),
                Some((Link::Property(name), _)) => this.emit(Op::PropIsSet, [value, name, flag_operand(truthy)]),
                None if truthy => {
                    let is_variable = matches!(value, Operand::Var(_));
                    let value = if is_variable { this.emit(Op::CopyQuiet, [value]) } else { value };
                    this.emit(Op::ToBool, [value])
                }
                None => this.emit(Op::IsSet, [value]),
            }
        })
    }

    /// The left side of `??`.
    pub(super) fn read_quietly(&mut self, expr: &Expr) -> Operand {
        let null = self.null();
        self.chain(null, |this| {
            let path = this.path(expr, true);
            this.read(&path, true)
        })
    }
}
