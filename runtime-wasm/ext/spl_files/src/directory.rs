//! `DirectoryIterator` and its subclasses.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use phpc_core::prelude::*;
use phpc_files::{Stream, builtins};
use phpc_spl::{OUT_OF_BOUNDS_EXCEPTION, RECURSIVE_ITERATOR, SEEKABLE_ITERATOR, UNEXPECTED_VALUE_EXCEPTION};

use self::filesystem_iterator::{CURRENT_AS_SELF, FOLLOW_SYMLINKS, SKIP_DOTS};
use crate::info::{self, SPL_FILE_INFO};
use crate::{Subject, state, uninitialized};

const GLOB: &[u8] = b"glob://";

pub struct Directory {
    /// Held so that the stream is closed with the iterator.
    _handle: Resource,
    stream: Rc<Stream>,
    path: Str,
    /// Empty at the end.
    entry: RefCell<Str>,
    index: Cell<i64>,
    pub sub_path: RefCell<Str>,
}

fn is_dot(entry: &[u8]) -> bool {
    matches!(entry, b"." | b"..")
}

impl Directory {
    fn open(ctx: &mut Ctx, path: &Str, flags: i64) -> Result<Rc<Self>> {
        let opened =
            ctx.with_warnings_thrown(&UNEXPECTED_VALUE_EXCEPTION, |ctx| builtins::open_directory(ctx, path, None))?;
        let stream = opened
            .map_err(|_| ctx.throw(&UNEXPECTED_VALUE_EXCEPTION, text!("Failed to open directory \"{}\"", path)))?;
        let path = path.strip_suffix(b"/").filter(|path| !path.is_empty()).unwrap_or(path).into();
        let this = Self {
            _handle: stream.clone().into_resource(),
            stream,
            path,
            entry: RefCell::default(),
            index: Cell::new(0),
            sub_path: RefCell::default(),
        };
        this.read(ctx, flags).map(|()| Rc::new(this))
    }

    pub fn duplicate(&self, ctx: &mut Ctx, flags: i64) -> Result<Rc<Self>> {
        let copy = Self::open(ctx, &self.path, flags)?;
        (0..self.index.get()).try_for_each(|_| copy.advance(ctx, flags)).map(|()| copy)
    }

    fn read(&self, ctx: &mut Ctx, flags: i64) -> Result<()> {
        loop {
            self.entry.replace(self.stream.next_entry(ctx)?.unwrap_or_default());
            if flags & SKIP_DOTS == 0 || !is_dot(&self.entry()) {
                return Ok(());
            }
        }
    }

    fn advance(&self, ctx: &mut Ctx, flags: i64) -> Result<()> {
        self.index.update(|index| index + 1);
        self.read(ctx, flags)
    }

    fn rewind(&self, ctx: &mut Ctx, flags: i64) -> Result<()> {
        self.index.set(0);
        self.stream.seek(ctx, 0, builtins::SEEK_SET)?;
        self.read(ctx, flags)
    }

    pub fn entry(&self) -> Str {
        self.entry.borrow().clone()
    }

    pub fn pattern(&self) -> Option<Str> {
        self.stream.matches().map(|_| self.path.clone())
    }

    /// The directory of the entry.
    pub fn path(&self) -> Str {
        self.stream.matches().map_or_else(|| self.path.clone(), |matches| matches.directory)
    }

    pub fn pathname(&self) -> Str {
        joined(&self.path(), self.entry())
    }

    fn sub_pathname(&self) -> Str {
        joined(&self.sub_path.borrow(), self.entry())
    }
}

fn joined(directory: &[u8], name: Str) -> Str {
    if directory.is_empty() { name } else { Str::concat(&[directory, b"/", &name]) }
}

fn directory(ctx: &mut Ctx, this: &Object) -> Result<Rc<Directory>> {
    match state(this).subject() {
        Subject::Directory(directory) => Ok(directory),
        _ => Err(uninitialized(ctx)),
    }
}

fn flags(this: &Object) -> i64 {
    state(this).flags.get()
}

fn start(ctx: &mut Ctx, this: &Object, path: &Str, flags: i64) -> Result<()> {
    if path.is_empty() {
        return Err(ctx.argument_value_error(1, "must not be empty"));
    }
    if matches!(state(this).subject(), Subject::Directory(_)) {
        return Err(ctx.error("Directory object is already initialized"));
    }
    state(this).flags.set(flags);
    state(this).subject.replace(Subject::Directory(Directory::open(ctx, path, flags)?));
    Ok(())
}

#[php_class("class DirectoryIterator extends SplFileInfo implements SeekableIterator {}")]
mod directory_iterator {
    #[php_method("__construct(path $directory)")]
    fn construct(ctx: &mut Ctx, this: &Object, path: &Str) -> Result<()> {
        start(ctx, this, path, CURRENT_AS_SELF)
    }

    #[php_method("getFilename(): tentative string")]
    fn get_filename(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        Ok(directory(ctx, this)?.entry())
    }

    #[php_method("getExtension(): tentative string")]
    fn get_extension(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        Ok(info::extension_of(&get_filename(ctx, this)?))
    }

    #[php_method(r#"getBasename(string $suffix = ""): tentative string"#)]
    fn get_basename(ctx: &mut Ctx, this: &Object, suffix: &[u8]) -> Result<Str> {
        Ok(info::stem_of(&get_filename(ctx, this)?, suffix))
    }

    #[php_method("isDot(): tentative bool")]
    fn is_dot_entry(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        Ok(is_dot(&get_filename(ctx, this)?))
    }

    #[php_method("rewind(): tentative void")]
    fn rewind(ctx: &mut Ctx, this: &Object) -> Result<()> {
        directory(ctx, this)?.rewind(ctx, 0)
    }

    #[php_method("valid(): tentative bool")]
    fn valid(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        Ok(!get_filename(ctx, this)?.is_empty())
    }

    #[php_method("key(): tentative mixed")]
    fn key(ctx: &mut Ctx, this: &Object) -> Result<i64> {
        Ok(directory(ctx, this)?.index.get())
    }

    #[php_method("current(): tentative mixed")]
    fn current(ctx: &mut Ctx, this: &Object) -> Result<Object> {
        directory(ctx, this).map(|_| this.clone())
    }

    #[php_method("next(): tentative void")]
    fn next(ctx: &mut Ctx, this: &Object) -> Result<()> {
        directory(ctx, this)?.advance(ctx, flags(this))
    }

    #[php_method("seek(int $offset): tentative void")]
    fn seek(ctx: &mut Ctx, this: &Object, offset: i64) -> Result<()> {
        let directory = directory(ctx, this)?;
        if directory.index.get() > offset {
            ctx.call_method(this, "rewind", &[])?;
        }
        while directory.index.get() < offset {
            if !ctx.call_method(this, "valid", &[])?.to_bool() {
                return Err(ctx.throw(&OUT_OF_BOUNDS_EXCEPTION, text!("Seek position {} is out of range", offset)));
            }
            ctx.call_method(this, "next", &[])?;
        }
        Ok(())
    }

    #[php_method("__toString(): string")]
    fn to_string(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        get_filename(ctx, this)
    }
}

#[php_class(
    "class FilesystemIterator extends DirectoryIterator {
        const int CURRENT_MODE_MASK = 240;
        const int CURRENT_AS_PATHNAME = 32;
        const int CURRENT_AS_FILEINFO = 0;
        const int CURRENT_AS_SELF = 16;
        const int KEY_MODE_MASK = 3840;
        const int KEY_AS_PATHNAME = 0;
        const int FOLLOW_SYMLINKS = 16384;
        const int KEY_AS_FILENAME = 256;
        const int NEW_CURRENT_AND_KEY = 256;
        const int OTHER_MODE_MASK = 28672;
        const int SKIP_DOTS = 4096;
        const int UNIX_PATHS = 8192;
    }"
)]
mod filesystem_iterator {
    const ALL_MODES: i64 = CURRENT_MODE_MASK | KEY_MODE_MASK | OTHER_MODE_MASK;

    #[php_method(
        "__construct(path $directory, int $flags = FilesystemIterator::KEY_AS_PATHNAME | FilesystemIterator::CURRENT_AS_FILEINFO | FilesystemIterator::SKIP_DOTS)"
    )]
    fn construct(ctx: &mut Ctx, this: &Object, path: &Str, flags: i64) -> Result<()> {
        start(ctx, this, path, flags)
    }

    #[php_method("rewind(): tentative void")]
    fn rewind(ctx: &mut Ctx, this: &Object) -> Result<()> {
        directory(ctx, this)?.rewind(ctx, flags(this))
    }

    #[php_method("key(): tentative string")]
    fn key(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        let directory = directory(ctx, this)?;
        Ok(if flags(this) & KEY_MODE_MASK == KEY_AS_FILENAME { directory.entry() } else { directory.pathname() })
    }

    #[php_method("current(): tentative string|SplFileInfo|FilesystemIterator")]
    fn current(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        let directory = directory(ctx, this)?;
        Ok(match flags(this) & CURRENT_MODE_MASK {
            mode if mode & CURRENT_AS_PATHNAME != 0 => directory.pathname().into(),
            CURRENT_AS_FILEINFO => info::describe_subject(ctx, state(this), None)?.into(),
            _ => this.clone().into(),
        })
    }

    #[php_method("getFlags(): tentative int")]
    fn get_flags(this: &Object) -> i64 {
        flags(this) & ALL_MODES
    }

    #[php_method("setFlags(int $flags): tentative void")]
    fn set_flags(this: &Object, flags: i64) {
        state(this).flags.set(flags & ALL_MODES);
    }
}

#[php_class("class RecursiveDirectoryIterator extends FilesystemIterator implements RecursiveIterator {}")]
mod recursive_directory_iterator {
    #[php_method(
        "__construct(path $directory, int $flags = FilesystemIterator::KEY_AS_PATHNAME | FilesystemIterator::CURRENT_AS_FILEINFO)"
    )]
    fn construct(ctx: &mut Ctx, this: &Object, path: &Str, flags: i64) -> Result<()> {
        start(ctx, this, path, flags)
    }

    #[php_method("hasChildren(bool $allowLinks = false): tentative bool")]
    fn has_children(ctx: &mut Ctx, this: &Object, allow_links: bool) -> Result<bool> {
        let Subject::Directory(directory) = state(this).subject() else { return Ok(false) };
        let (entry, path) = (directory.entry(), directory.pathname());
        if entry.is_empty()
            || is_dot(&entry)
            || !allow_links && flags(this) & FOLLOW_SYMLINKS == 0 && builtins::is_link(ctx, &path)?
        {
            return Ok(false);
        }
        builtins::is_dir(ctx, &path)
    }

    #[php_method("getChildren(): tentative RecursiveDirectoryIterator")]
    fn get_children(ctx: &mut Ctx, this: &Object) -> Result<Object> {
        let parent = directory(ctx, this)?;
        let children = ctx.new_object(this.class(), &[parent.pathname().into(), flags(this).into()])?;
        if let Subject::Directory(directory) = state(&children).subject() {
            directory.sub_path.replace(parent.sub_pathname());
        }
        state(&children).take_classes_of(state(this));
        Ok(children)
    }

    #[php_method("getSubPath(): tentative string")]
    fn get_sub_path(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        Ok(directory(ctx, this)?.sub_path.borrow().clone())
    }

    #[php_method("getSubPathname(): tentative string")]
    fn get_sub_pathname(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        Ok(directory(ctx, this)?.sub_pathname())
    }
}

#[php_class("class GlobIterator extends FilesystemIterator implements Countable {}")]
mod glob_iterator {
    #[php_method(
        "__construct(path $pattern, int $flags = FilesystemIterator::KEY_AS_PATHNAME | FilesystemIterator::CURRENT_AS_FILEINFO)"
    )]
    fn construct(ctx: &mut Ctx, this: &Object, pattern: Str, flags: i64) -> Result<()> {
        let is_bare = !pattern.is_empty() && !pattern.starts_with(GLOB);
        start(ctx, this, &if is_bare { Str::concat(&[GLOB, &pattern]) } else { pattern }, flags)
    }

    #[php_method("count(): tentative int")]
    fn count(ctx: &mut Ctx, this: &Object) -> Result<usize> {
        let matches = match state(this).subject() {
            Subject::Directory(directory) => directory.stream.matches(),
            _ => None,
        };
        matches.map(|matches| matches.count).ok_or_else(|| ctx.error("GlobIterator is not initialized"))
    }
}
