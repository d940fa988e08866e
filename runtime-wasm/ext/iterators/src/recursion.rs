//! `RecursiveIteratorIterator`: a stack of iterators, each with the step that it is to take next.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use phpc_core::class::Behavior;
use phpc_core::object::{Native, ObjectIterator};
use phpc_core::prelude::*;
use phpc_spl::{
    INVALID_ARGUMENT_EXCEPTION, OUTER_ITERATOR, RECURSIVE_ITERATOR, UNEXPECTED_VALUE_EXCEPTION, iterates_natively,
    overridden,
};

use self::recursive_iterator_iterator::{CATCH_GET_CHILD, CHILD_FIRST, LEAVES_ONLY, SELF_FIRST};
use crate::forgiving;
use crate::inner::{self, Inner};
use crate::tree::{Drawing, RECURSIVE_TREE_ITERATOR};

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Start,
    Advance,
    Test,
    ShowParent,
    Descend,
}

#[derive(Default)]
pub struct Recursion {
    levels: RefCell<Vec<(Rc<Inner>, Step)>>,
    mode: Cell<i64>,
    pub flags: Cell<i64>,
    max_depth: Cell<Option<i64>>,
    is_iterating: Cell<bool>,
    pub drawing: RefCell<Drawing>,
}

/// Calls one of the methods that do nothing unless a user's class replaces them.
fn notify(ctx: &mut Ctx, this: &Object, hook: Str) -> Result<()> {
    overridden(this, &hook).map_or(Ok(()), |hook| ctx.call_on(hook, this, &[]).map(drop))
}

impl Recursion {
    #[inline]
    pub fn of(object: &Object) -> &Self {
        phpc_spl::state(object)
    }

    pub fn construct(&self, ctx: &mut Ctx, iterator: &Object, mode: i64, flags: i64) -> Result<()> {
        if !iterator.is_a(&RECURSIVE_ITERATOR) {
            return Err(ctx.throw(
                &INVALID_ARGUMENT_EXCEPTION,
                "An instance of RecursiveIterator or IteratorAggregate creating it is required",
            ));
        }
        self.levels.replace(vec![(Inner::new(ctx, iterator)?, Step::Start)]);
        self.mode.set(mode);
        self.flags.set(flags);
        self.max_depth.set(None);
        self.is_iterating.set(false);
        Ok(())
    }

    pub fn depth(&self) -> usize {
        self.levels.borrow().len().saturating_sub(1)
    }

    pub fn level(&self, depth: usize) -> Option<Rc<Inner>> {
        self.levels.borrow().get(depth).map(|(inner, _)| inner.clone())
    }

    pub fn top(&self, ctx: &mut Ctx) -> Result<Rc<Inner>> {
        self.level(self.depth()).ok_or_else(|| crate::not_constructed(ctx))
    }

    fn plan(&self, step: Step) {
        if let Some((_, planned)) = self.levels.borrow_mut().last_mut() {
            *planned = step;
        }
    }

    fn ask(&self, ctx: &mut Ctx, this: &Object, hook: Str, method: &str) -> Result<Value> {
        match overridden(this, &hook) {
            Some(hook) => ctx.call_on(hook, this, &[]),
            None => self.top(ctx)?.call(ctx, method),
        }
    }

    fn forgive<T>(&self, ctx: &mut Ctx, outcome: Result<T>) -> Result<Option<T>> {
        forgiving(ctx, self.flags.get() & CATCH_GET_CHILD != 0, outcome)
    }

    fn notify_forgiving(&self, ctx: &mut Ctx, this: &Object, hook: Str) -> Result<()> {
        let outcome = notify(ctx, this, hook);
        self.forgive(ctx, outcome).map(drop)
    }

    fn rewind(&self, ctx: &mut Ctx, this: &Object) -> Result<()> {
        while self.depth() > 0 {
            self.levels.borrow_mut().pop();
            notify(ctx, this, literal!("endChildren"))?;
        }
        self.plan(Step::Start);
        self.top(ctx)?.rewind(ctx)?;
        if !self.is_iterating.replace(true) {
            notify(ctx, this, literal!("beginIteration"))?;
        }
        self.advance(ctx, this)
    }

    fn is_valid(&self, ctx: &mut Ctx, this: &Object) -> Result<bool> {
        for depth in (0..=self.depth()).rev() {
            if self.level(depth).map_or(Ok(false), |inner| inner.valid(ctx))? {
                return Ok(true);
            }
        }
        if self.is_iterating.replace(false) {
            notify(ctx, this, literal!("endIteration"))?;
        }
        Ok(false)
    }

    /// Takes steps until there is an element to show, or none is left.
    fn advance(&self, ctx: &mut Ctx, this: &Object) -> Result<()> {
        loop {
            let inner = self.top(ctx)?;
            let step = self.levels.borrow()[self.depth()].1;
            match step {
                Step::Start | Step::Advance => {
                    if step == Step::Advance {
                        let outcome = inner.next(ctx);
                        self.forgive(ctx, outcome)?;
                    }
                    if inner.valid(ctx)? {
                        self.plan(Step::Test);
                    } else if self.depth() == 0 {
                        return Ok(());
                    } else {
                        self.notify_forgiving(ctx, this, literal!("endChildren"))?;
                        let kept = self.depth().max(1);
                        self.levels.borrow_mut().truncate(kept);
                    }
                }
                Step::Test if self.test(ctx, this)? => {
                    return self.notify_forgiving(ctx, this, literal!("nextElement"));
                }
                Step::Test => {}
                Step::ShowParent => {
                    self.plan(if self.mode.get() == SELF_FIRST { Step::Descend } else { Step::Advance });
                    return notify(ctx, this, literal!("nextElement"));
                }
                Step::Descend => self.descend(ctx, this)?,
            }
        }
    }

    /// Plans what to do with the current element. Gives whether it is to be shown as a leaf.
    fn test(&self, ctx: &mut Ctx, this: &Object) -> Result<bool> {
        let answer = self.ask(ctx, this, literal!("callHasChildren"), "hasChildren");
        self.plan(Step::Advance);
        if !self.forgive(ctx, answer)?.is_some_and(|answer| answer.to_bool()) {
            return Ok(true);
        }
        if self.max_depth.get().is_some_and(|deepest| deepest <= self.depth() as i64) {
            return Ok(self.mode.get() != LEAVES_ONLY);
        }
        match self.mode.get() {
            LEAVES_ONLY | CHILD_FIRST => self.plan(Step::Descend),
            SELF_FIRST => self.plan(Step::ShowParent),
            _ => return Ok(true),
        }
        Ok(false)
    }

    fn descend(&self, ctx: &mut Ctx, this: &Object) -> Result<()> {
        let children = self.ask(ctx, this, literal!("callGetChildren"), "getChildren");
        let children = match self.forgive(ctx, children)? {
            Some(Value::Object(children)) if children.is_a(&RECURSIVE_ITERATOR) => children,
            Some(_) => {
                let message = "Objects returned by RecursiveIterator::getChildren() must implement RecursiveIterator";
                return Err(ctx.throw(&UNEXPECTED_VALUE_EXCEPTION, message));
            }
            None => {
                self.plan(Step::Advance);
                return Ok(());
            }
        };
        self.plan(if self.mode.get() == CHILD_FIRST { Step::ShowParent } else { Step::Advance });
        let inner = Inner::new(ctx, &children)?;
        self.levels.borrow_mut().push((inner.clone(), Step::Start));
        inner.rewind(ctx)?;
        self.notify_forgiving(ctx, this, literal!("beginChildren"))
    }
}

impl Native for Recursion {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.levels.borrow().iter().for_each(|(inner, _)| inner.visit(visit));
    }

    fn clear(&self) {
        self.levels.take();
    }

    fn delegate(&self) -> Option<Object> {
        self.level(self.depth()).map(|inner| inner.object.clone())
    }

    fn iterate(&self, ctx: &mut Ctx, object: &Object, by_ref: bool) -> Result<Option<Box<dyn ObjectIterator>>> {
        if by_ref || object.is_a(&RECURSIVE_TREE_ITERATOR) || !iterates_natively(object) {
            return Ok(None);
        }
        self.level(0).ok_or_else(|| ctx.error("Object is not initialized"))?;
        Ok(Some(Box::new(Loop(object.clone()))))
    }
}

struct Loop(Object);

/// A loop that ends, however it does, leaves the iterator at its top level.
impl Drop for Loop {
    fn drop(&mut self) {
        Recursion::of(&self.0).levels.borrow_mut().truncate(1);
    }
}

impl ObjectIterator for Loop {
    fn rewind(&mut self, ctx: &mut Ctx) -> Result<()> {
        Recursion::of(&self.0).rewind(ctx, &self.0)
    }

    fn valid(&mut self, ctx: &mut Ctx) -> Result<bool> {
        Recursion::of(&self.0).is_valid(ctx, &self.0)
    }

    fn current(&mut self, ctx: &mut Ctx) -> Result<Value> {
        Recursion::of(&self.0).top(ctx)?.current(ctx)
    }

    fn key(&mut self, ctx: &mut Ctx) -> Result<Value> {
        Recursion::of(&self.0).top(ctx)?.key(ctx)
    }

    fn next(&mut self, ctx: &mut Ctx) -> Result<()> {
        Recursion::of(&self.0).advance(ctx, &self.0)
    }

    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.0.show_to(visit);
    }
}

static BEHAVIOR: Behavior = Behavior::with_state::<Recursion>();

#[php_class(
    "class RecursiveIteratorIterator implements OuterIterator {
        const int LEAVES_ONLY = 0;
        const int SELF_FIRST = 1;
        const int CHILD_FIRST = 2;
        const int CATCH_GET_CHILD = 16;
    }",
    native = &BEHAVIOR,
)]
pub mod recursive_iterator_iterator {
    #[php_method(
        "__construct(Traversable $iterator, int $mode = RecursiveIteratorIterator::LEAVES_ONLY, int $flags = 0)"
    )]
    fn construct(ctx: &mut Ctx, this: &Object, iterator: &Object, mode: i64, flags: i64) -> Result<()> {
        let iterator = inner::unwrap_aggregate(ctx, iterator, iterator.class())?;
        Recursion::of(this).construct(ctx, &iterator, mode, flags)
    }

    #[php_method("rewind(): tentative void")]
    fn rewind(ctx: &mut Ctx, this: &Object) -> Result<()> {
        Recursion::of(this).rewind(ctx, this)
    }

    #[php_method("valid(): tentative bool")]
    fn valid(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        Recursion::of(this).is_valid(ctx, this)
    }

    #[php_method("key(): tentative mixed")]
    fn key(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        Recursion::of(this).top(ctx)?.key(ctx)
    }

    #[php_method("current(): tentative mixed")]
    fn current(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        Recursion::of(this).top(ctx)?.current(ctx)
    }

    #[php_method("next(): tentative void")]
    fn next(ctx: &mut Ctx, this: &Object) -> Result<()> {
        Recursion::of(this).advance(ctx, this)
    }

    #[php_method("getDepth(): tentative int")]
    fn get_depth(this: &Object) -> usize {
        Recursion::of(this).depth()
    }

    #[php_method("getSubIterator(?int $level = null): tentative ?RecursiveIterator")]
    fn get_sub_iterator(ctx: &mut Ctx, this: &Object, level: Option<i64>) -> Result<Option<Object>> {
        let recursion = Recursion::of(this);
        let top = recursion.top(ctx)?;
        let inner = level.map_or(Some(top), |level| recursion.level(level.try_into().ok()?));
        Ok(inner.map(|inner| inner.object.clone()))
    }

    #[php_method("getInnerIterator(): tentative RecursiveIterator")]
    fn get_inner_iterator(ctx: &mut Ctx, this: &Object) -> Result<Object> {
        Ok(Recursion::of(this).top(ctx)?.object.clone())
    }

    #[php_method("beginIteration(): tentative void", alias = "endIteration")]
    fn on_iteration() {}

    #[php_method("callHasChildren(): tentative bool")]
    fn call_has_children(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        Recursion::of(this).delegate().map_or(Ok(false.into()), |inner| ctx.call_method(&inner, "hasChildren", &[]))
    }

    #[php_method("callGetChildren(): tentative ?RecursiveIterator")]
    fn call_get_children(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        Recursion::of(this).top(ctx)?.call(ctx, "getChildren")
    }

    #[php_method("beginChildren(): tentative void", alias = "endChildren", alias = "nextElement")]
    fn on_step() {}

    #[php_method("setMaxDepth(int $maxDepth = -1): tentative void")]
    fn set_max_depth(ctx: &mut Ctx, this: &Object, depth: i64) -> Result<()> {
        if depth < -1 {
            return Err(ctx.argument_value_error(1, "must be greater than or equal to -1"));
        }
        Recursion::of(this).max_depth.set((depth >= 0).then_some(depth.min(i32::MAX.into())));
        Ok(())
    }

    #[php_method("getMaxDepth(): tentative int|false")]
    fn get_max_depth(this: &Object) -> Option<i64> {
        Recursion::of(this).max_depth.get()
    }
}
