//! `SplFileInfo` and the classes that extend it. All share one [`State`], since each is also an `SplFileInfo`.

#![forbid(unsafe_code)]

mod directory;
mod file;
mod info;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use phpc_core::class::Behavior;
use phpc_core::object::Native;
use phpc_core::prelude::*;

use crate::directory::Directory;
use crate::file::File;

static BEHAVIOR: Behavior = Behavior::with_state::<State>();

#[derive(Clone, Default)]
enum Subject {
    /// The constructor has not run.
    #[default]
    None,
    Path {
        name: Str,
        directory: Str,
    },
    Directory(Rc<Directory>),
    File(Rc<File>),
}

#[derive(Default)]
struct State {
    subject: RefCell<Subject>,
    /// Of the directory iterator or the file.
    flags: Cell<i64>,
    info_class: Cell<Option<Class>>,
    file_class: Cell<Option<Class>>,
}

impl Native for State {
    fn duplicate(&self, ctx: &mut Ctx, object: &Object) -> Result<Option<Box<dyn Native>>> {
        let copy = Self { flags: self.flags.clone(), ..Self::default() };
        copy.take_classes_of(self);
        copy.subject.replace(match self.subject() {
            _ if needs_constructor(object) => return Ok(None),
            Subject::Directory(directory) => Subject::Directory(directory.duplicate(ctx, self.flags.get())?),
            other => other,
        });
        Ok(Some(Box::new(copy)))
    }
}

fn state(object: &Object) -> &State {
    object.state().expect("every SplFileInfo has its state")
}

fn uninitialized(ctx: &mut Ctx) -> Thrown {
    if ctx.frame().this().is_some_and(needs_constructor) {
        return unconstructed(ctx);
    }
    ctx.error("Object not initialized")
}

/// Whether it is of a class that can do nothing without its constructor, and cannot be cloned.
fn needs_constructor(object: &Object) -> bool {
    object.is_a(&file::SPL_FILE_OBJECT) || object.is_a(&directory::GLOB_ITERATOR)
}

fn unconstructed(ctx: &mut Ctx) -> Thrown {
    ctx.error("The parent constructor was not called: the object is in an invalid state")
}

/// The state, for the methods that otherwise answer even before the constructor has run.
fn usable_state<'a>(ctx: &mut Ctx, object: &'a Object) -> Result<&'a State> {
    let is_unusable = matches!(*state(object).subject.borrow(), Subject::None) && needs_constructor(object);
    if is_unusable { Err(unconstructed(ctx)) } else { Ok(state(object)) }
}

/// Without trailing slashes, unless it is only that.
fn trimmed(mut path: &[u8]) -> &[u8] {
    while let [_, .., b'/'] = path {
        path = &path[..path.len() - 1];
    }
    path
}

fn before_last_slash(path: &[u8]) -> Str {
    path[..path.iter().rposition(|&byte| byte == b'/').unwrap_or(0)].into()
}

impl State {
    fn subject(&self) -> Subject {
        self.subject.borrow().clone()
    }

    fn take_classes_of(&self, other: &Self) {
        self.info_class.set(other.info_class.get());
        self.file_class.set(other.file_class.get());
    }

    fn set_path(&self, path: &[u8]) {
        self.subject.replace(Subject::Path { name: trimmed(path).into(), directory: before_last_slash(trimmed(path)) });
    }

    fn directory(&self) -> Str {
        match &*self.subject.borrow() {
            Subject::None => Str::new(),
            Subject::Path { directory, .. } => directory.clone(),
            Subject::Directory(directory) => directory.path(),
            Subject::File(file) => file.directory.clone(),
        }
    }

    /// `None` also for an iterator that is at its end.
    fn pathname(&self) -> Option<Str> {
        match &*self.subject.borrow() {
            Subject::None => None,
            Subject::Path { name, .. } => Some(name.clone()),
            Subject::Directory(directory) => (!directory.entry().is_empty()).then(|| directory.pathname()),
            Subject::File(file) => Some(file.name.clone()),
        }
    }

    fn require_pathname(&self, ctx: &mut Ctx) -> Result<Str> {
        match self.subject() {
            Subject::Directory(directory) => Ok(directory.pathname()),
            _ => self.pathname().ok_or_else(|| uninitialized(ctx)),
        }
    }

    fn filename(&self, ctx: &mut Ctx) -> Result<Str> {
        let (path, skipped) = (self.require_pathname(ctx)?, self.directory().len());
        Ok(if skipped > 0 && skipped < path.len() { path[skipped + 1..].into() } else { path })
    }
}
