//! Reading directories, and the working directory.

use std::cell::RefCell;
use std::rc::Rc;

use phpc_core::class::Behavior;
use phpc_core::os::fs;
use phpc_core::prelude::*;

use crate::report::refuse;
use crate::stream::SEEK_SET;
use crate::wrapper::{forget_statuses, open_directory};
use crate::{Stream, context};

php_constants! {
    const SCANDIR_SORT_ASCENDING: i64 = 0;
    const SCANDIR_SORT_DESCENDING: i64 = 1;
    const SCANDIR_SORT_NONE: i64 = 2;
}

static LAST_OPENED: Global<RefCell<Option<Resource>>> = Global::new(RefCell::new(None));

#[php_function("opendir(path $directory, ?resource $context = null)")]
fn opendir(ctx: &mut Ctx, directory: &Str, context: Option<&Resource>) -> Result<Value> {
    let context = context::given(ctx, context)?;
    let Ok(stream) = open_directory(ctx, directory, context)? else { return Ok(false.into()) };
    let resource = stream.into_resource();
    LAST_OPENED.replace(Some(resource.clone()));
    Ok(resource.into())
}

fn directory_of(ctx: &mut Ctx, handle: Option<&Resource>) -> Result<(Resource, Rc<Stream>)> {
    if handle.is_none() {
        ctx.builtin_deprecated(
            "Passing null is deprecated, instead the last opened directory stream should be provided",
        )?;
    }
    let resource = handle
        .cloned()
        .or_else(|| LAST_OPENED.borrow().clone())
        .ok_or_else(|| ctx.type_error("No resource supplied"))?;
    match Stream::in_resource(&resource) {
        Some(stream) if stream.traits().is_directory => Ok((resource, stream)),
        Some(_) => Err(ctx.argument_type_error(1, "must be a valid Directory resource")),
        None => Err(ctx.argument_type_error(1, "must be an open stream resource")),
    }
}

#[php_function("closedir(?resource $dir_handle = null): void")]
fn closedir(ctx: &mut Ctx, handle: Option<&Resource>) -> Result<()> {
    let (resource, stream) = directory_of(ctx, handle)?;
    let outcome = stream.close(ctx);
    resource.close();
    LAST_OPENED.borrow_mut().take_if(|last| *last == resource);
    outcome
}

#[php_function("rewinddir(?resource $dir_handle = null): void")]
fn rewinddir(ctx: &mut Ctx, handle: Option<&Resource>) -> Result<()> {
    directory_of(ctx, handle)?.1.seek(ctx, 0, SEEK_SET).map(drop)
}

#[php_function("readdir(?resource $dir_handle = null): string|false")]
fn readdir(ctx: &mut Ctx, handle: Option<&Resource>) -> Result<Option<Str>> {
    directory_of(ctx, handle)?.1.next_entry(ctx)
}

#[php_function(
    "scandir(path $directory, int $sorting_order = SCANDIR_SORT_ASCENDING, ?resource $context = null): array|false"
)]
fn scandir(ctx: &mut Ctx, directory: &Str, order: i64, context: Option<&Resource>) -> Result<Option<Array>> {
    if directory.is_empty() {
        return Err(ctx.argument_value_error(1, "must not be empty"));
    }
    let context = if context.is_some() { context::given(ctx, context)? } else { None };
    let stream = match open_directory(ctx, directory, context)? {
        Ok(stream) => stream,
        Err(Some(error)) => return refuse(ctx, text!("(errno {}): {}", i64::from(error.0), error.message())),
        Err(None) => return refuse(ctx, "(errno 0): Success"),
    };
    let mut names: Vec<Str> =
        stream.once(ctx, |ctx, stream| std::iter::from_fn(|| stream.next_entry(ctx).transpose()).collect())?;
    if order != SCANDIR_SORT_NONE {
        names.sort_unstable();
    }
    if order != SCANDIR_SORT_NONE && order != SCANDIR_SORT_ASCENDING {
        names.reverse();
    }
    Ok(Some(names.into_iter().map(Value::Str).collect()))
}

#[php_function("chdir(path $directory): bool")]
fn chdir(ctx: &mut Ctx, directory: &[u8]) -> Result<bool> {
    forget_statuses();
    match fs::change_directory(directory) {
        Ok(()) => Ok(true),
        Err(error) => refuse(ctx, text!("{} (errno {})", error.message(), i64::from(error.0))),
    }
}

#[php_function("getcwd(): string|false")]
fn getcwd() -> Option<Vec<u8>> {
    fs::working_directory().ok()
}

#[php_function("dir(path $directory, ?resource $context = null): Directory|false")]
fn dir(ctx: &mut Ctx, path: &Str, context: Option<&Resource>) -> Result<Option<Object>> {
    let handle @ Value::Resource(_) = opendir(ctx, path, context)? else { return Ok(None) };
    let object = ctx.instantiate(DIRECTORY.class())?;
    object.set_slot(0, path.clone().into());
    object.set_slot(1, handle);
    Ok(Some(object))
}

static BEHAVIOR: Behavior =
    Behavior::NONE.not_instantiable("Cannot directly construct Directory, use dir() instead").not_cloneable();

fn handle_of(ctx: &mut Ctx, directory: &Object) -> Result<Resource> {
    match directory.slot(1) {
        Value::Resource(handle) if Stream::in_resource(&handle).is_some() => Ok(handle),
        Value::Resource(_) => {
            Err(ctx
                .type_error(text!("{}(): cannot use Directory resource after it has been closed", ctx.builtin_name())))
        }
        _ => Err(ctx.error("Internal directory stream has been altered")),
    }
}

#[php_class(
    "#[NotSerializable] #[StrictProperties] final class Directory { public readonly string $path; public readonly mixed $handle; }",
    native = &BEHAVIOR
)]
mod directory {
    #[php_method("close(): void")]
    fn close(ctx: &mut Ctx, this: &Object) -> Result<()> {
        handle_of(ctx, this).and_then(|handle| closedir(ctx, Some(&handle)))
    }

    #[php_method("rewind(): void")]
    fn rewind(ctx: &mut Ctx, this: &Object) -> Result<()> {
        handle_of(ctx, this).and_then(|handle| rewinddir(ctx, Some(&handle)))
    }

    #[php_method("read(): string|false")]
    fn read(ctx: &mut Ctx, this: &Object) -> Result<Option<Str>> {
        handle_of(ctx, this).and_then(|handle| readdir(ctx, Some(&handle)))
    }
}
