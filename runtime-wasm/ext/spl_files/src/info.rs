//! `SplFileInfo`.

use phpc_core::class::Magic;
use phpc_core::os::fs;
use phpc_core::prelude::*;
use phpc_files::builtins;
use phpc_spl::RUNTIME_EXCEPTION;
use phpc_strings::base_name;

use crate::file::{File, SPL_FILE_OBJECT};
use crate::{BEHAVIOR, State, Subject, state, usable_state};

pub fn extension_of(name: &[u8]) -> Str {
    let name = base_name(name);
    name.iter().rposition(|&byte| byte == b'.').map_or_else(Str::new, |dot| name[dot + 1..].into())
}

pub fn stem_of(name: &[u8], suffix: &[u8]) -> Str {
    let name = base_name(name);
    name.strip_suffix(suffix).filter(|stem| !stem.is_empty()).unwrap_or(name).into()
}

/// Asks about the file as a function would, with an exception in place of its warning.
fn ask<T>(ctx: &mut Ctx, this: &Object, question: fn(&mut Ctx, &Str) -> Result<T>) -> Result<T> {
    let path = state(this).require_pathname(ctx)?;
    ctx.with_warnings_thrown(&RUNTIME_EXCEPTION, |ctx| question(ctx, &path))
}

fn subclass(ctx: &mut Ctx, name: &Str, base: Class, alternative: &str) -> Result<Class> {
    let class = ctx.load_class(name)?.filter(|class| class.is_subclass_of(base));
    class.ok_or_else(|| {
        ctx.argument_type_error(
            1,
            text!("must be a class name derived from {}{}, {} given", base.name(), alternative, name),
        )
    })
}

/// The constructor of a class, unless it is that of `base`.
fn own_constructor(class: Class, base: Class) -> Option<Func> {
    class.magic(Magic::Construct).filter(|constructor| constructor.scope != Some(base))
}

/// An object for `path`, which lies in `directory` if that is given.
fn describe(ctx: &mut Ctx, source: &State, class: Option<Class>, path: Str, directory: Option<Str>) -> Result<Object> {
    let class = class.or(source.info_class.get()).unwrap_or(SPL_FILE_INFO.class());
    let object = ctx.instantiate(class)?;
    state(&object).take_classes_of(source);
    match (own_constructor(class, SPL_FILE_INFO.class()), directory) {
        (Some(constructor), _) => _ = ctx.call_on(constructor, &object, &[path.into()])?,
        (None, Some(directory)) => _ = state(&object).subject.replace(Subject::Path { name: path, directory }),
        (None, None) => state(&object).set_path(&path),
    }
    Ok(object)
}

pub fn describe_subject(ctx: &mut Ctx, source: &State, class: Option<Class>) -> Result<Object> {
    let path = existing_pathname(ctx, source)?;
    describe(ctx, source, class, path, Some(source.directory()))
}

fn existing_pathname(ctx: &mut Ctx, state: &State) -> Result<Str> {
    let path = state.require_pathname(ctx)?;
    if state.pathname().is_none() { Err(ctx.throw(&RUNTIME_EXCEPTION, "Could not open file")) } else { Ok(path) }
}

#[php_class("#[NotSerializable] class SplFileInfo implements Stringable {}", native = &BEHAVIOR)]
mod spl_file_info {
    #[php_method("__construct(path $filename)")]
    fn construct(this: &Object, filename: &[u8]) {
        state(this).set_path(filename);
    }

    #[php_method("getPath(): tentative string")]
    fn get_path(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        Ok(usable_state(ctx, this)?.directory())
    }

    #[php_method("getFilename(): tentative string")]
    fn get_filename(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        state(this).filename(ctx)
    }

    #[php_method("getExtension(): tentative string")]
    fn get_extension(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        Ok(extension_of(&state(this).filename(ctx)?))
    }

    #[php_method(r#"getBasename(string $suffix = ""): tentative string"#)]
    fn get_basename(ctx: &mut Ctx, this: &Object, suffix: &[u8]) -> Result<Str> {
        Ok(stem_of(&state(this).filename(ctx)?, suffix))
    }

    #[php_method("getPathname(): tentative string")]
    fn get_pathname(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        Ok(usable_state(ctx, this)?.pathname().unwrap_or_default())
    }

    #[php_method("getPerms(): tentative int|false")]
    fn get_perms(ctx: &mut Ctx, this: &Object) -> Result<Option<i64>> {
        ask(ctx, this, builtins::fileperms)
    }

    #[php_method("getInode(): tentative int|false")]
    fn get_inode(ctx: &mut Ctx, this: &Object) -> Result<Option<i64>> {
        ask(ctx, this, builtins::fileinode)
    }

    #[php_method("getSize(): tentative int|false")]
    fn get_size(ctx: &mut Ctx, this: &Object) -> Result<Option<i64>> {
        ask(ctx, this, builtins::filesize)
    }

    #[php_method("getOwner(): tentative int|false")]
    fn get_owner(ctx: &mut Ctx, this: &Object) -> Result<Option<i64>> {
        ask(ctx, this, builtins::fileowner)
    }

    #[php_method("getGroup(): tentative int|false")]
    fn get_group(ctx: &mut Ctx, this: &Object) -> Result<Option<i64>> {
        ask(ctx, this, builtins::filegroup)
    }

    #[php_method("getATime(): tentative int|false")]
    fn get_atime(ctx: &mut Ctx, this: &Object) -> Result<Option<i64>> {
        ask(ctx, this, builtins::fileatime)
    }

    #[php_method("getMTime(): tentative int|false")]
    fn get_mtime(ctx: &mut Ctx, this: &Object) -> Result<Option<i64>> {
        ask(ctx, this, builtins::filemtime)
    }

    #[php_method("getCTime(): tentative int|false")]
    fn get_ctime(ctx: &mut Ctx, this: &Object) -> Result<Option<i64>> {
        ask(ctx, this, builtins::filectime)
    }

    #[php_method("getType(): tentative string|false")]
    fn get_type(ctx: &mut Ctx, this: &Object) -> Result<Option<&'static str>> {
        ask(ctx, this, builtins::filetype)
    }

    #[php_method("isWritable(): tentative bool")]
    fn is_writable(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        ask(ctx, this, builtins::is_writable)
    }

    #[php_method("isReadable(): tentative bool")]
    fn is_readable(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        ask(ctx, this, builtins::is_readable)
    }

    #[php_method("isExecutable(): tentative bool")]
    fn is_executable(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        ask(ctx, this, builtins::is_executable)
    }

    #[php_method("isFile(): tentative bool")]
    fn is_file(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        ask(ctx, this, builtins::is_file)
    }

    #[php_method("isDir(): tentative bool")]
    fn is_dir(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        ask(ctx, this, builtins::is_dir)
    }

    #[php_method("isLink(): tentative bool")]
    fn is_link(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        ask(ctx, this, builtins::is_link)
    }

    #[php_method("getLinkTarget(): tentative string|false")]
    fn get_link_target(ctx: &mut Ctx, this: &Object) -> Result<Vec<u8>> {
        let path = state(this).require_pathname(ctx)?;
        fs::read_link(&path).map_err(|error| {
            ctx.throw(&RUNTIME_EXCEPTION, text!("Unable to read link {}, error: {}", path, error.message()))
        })
    }

    #[php_method("getRealPath(): tentative string|false")]
    fn get_real_path(ctx: &mut Ctx, this: &Object) -> Result<Option<Vec<u8>>> {
        if matches!(usable_state(ctx, this)?.subject(), Subject::None) {
            return Ok(None);
        }
        Ok(builtins::realpath(&state(this).require_pathname(ctx)?))
    }

    #[php_method("getFileInfo(?string $class = null): tentative SplFileInfo")]
    fn get_file_info(ctx: &mut Ctx, this: &Object, class: Option<&Str>) -> Result<Object> {
        let class = class.map(|name| subclass(ctx, name, SPL_FILE_INFO.class(), " or null")).transpose()?;
        describe_subject(ctx, state(this), class)
    }

    #[php_method("getPathInfo(?string $class = null): tentative ?SplFileInfo")]
    fn get_path_info(ctx: &mut Ctx, this: &Object, class: Option<&Str>) -> Result<Option<Object>> {
        let class = class.map(|name| subclass(ctx, name, SPL_FILE_INFO.class(), "")).transpose()?;
        let path = state(this).pathname().filter(|path| !path.is_empty());
        path.map(|path| describe(ctx, state(this), class, phpc_strings::directory_name(&path).into(), None)).transpose()
    }

    #[php_method(r#"openFile(string $mode = "r", bool $useIncludePath = false, ?resource $context = null): tentative SplFileObject"#)]
    fn open_file(
        ctx: &mut Ctx,
        this: &Object,
        mode: Str,
        use_include_path: bool,
        context: Option<&Resource>,
    ) -> Result<Object> {
        let path = existing_pathname(ctx, state(this))?;
        let class = state(this).file_class.get().unwrap_or(SPL_FILE_OBJECT.class());
        let object = ctx.instantiate(class)?;
        match own_constructor(class, SPL_FILE_OBJECT.class()) {
            Some(constructor) => _ = ctx.call_on(constructor, &object, &[path.into(), mode.into()])?,
            None => File::open(ctx, &object, &path, mode, use_include_path, context)?,
        }
        Ok(object)
    }

    #[php_method("setFileClass(string $class = SplFileObject::class): tentative void")]
    fn set_file_class(ctx: &mut Ctx, this: &Object, class: Option<&Str>) -> Result<()> {
        state(this).file_class.set(class.map(|name| subclass(ctx, name, SPL_FILE_OBJECT.class(), "")).transpose()?);
        Ok(())
    }

    #[php_method("setInfoClass(string $class = SplFileInfo::class): tentative void")]
    fn set_info_class(ctx: &mut Ctx, this: &Object, class: Option<&Str>) -> Result<()> {
        state(this).info_class.set(class.map(|name| subclass(ctx, name, SPL_FILE_INFO.class(), "")).transpose()?);
        Ok(())
    }

    #[php_method("__toString(): string")]
    fn to_string(this: &Object) -> Str {
        state(this).pathname().unwrap_or_default()
    }

    #[php_method("__debugInfo(): tentative array")]
    fn debug_info(ctx: &mut Ctx, this: &Object) -> Result<Array> {
        let (state, mut properties) = (state(this), this.stored_properties());
        let mut add = |class: &str, name: &str, value: Value| properties.insert(text!("\0{}\0{}", class, name), value);
        add("SplFileInfo", "pathName", state.pathname().map_or(false.into(), Value::Str));
        if state.pathname().is_some() {
            add("SplFileInfo", "fileName", state.filename(ctx)?.into());
        }
        match state.subject() {
            Subject::Directory(directory) => {
                add("DirectoryIterator", "glob", directory.pattern().map_or(false.into(), Value::Str));
                add("RecursiveDirectoryIterator", "subPathName", directory.sub_path.borrow().clone().into());
            }
            Subject::File(file) => {
                add("SplFileObject", "openMode", file.mode.clone().into());
                add("SplFileObject", "delimiter", Str::byte(file.dialect.get().separator).into());
                add("SplFileObject", "enclosure", Str::byte(file.dialect.get().enclosure).into());
            }
            Subject::None | Subject::Path { .. } => {}
        }
        Ok(properties)
    }

    #[php_method(r#"#[Deprecated(since: "8.2")] final public function _bad_state_ex(): tentative void"#)]
    fn bad_state(ctx: &mut Ctx) -> Thrown {
        crate::unconstructed(ctx)
    }
}
