//! Running top-level code: the entry script, `include`, `require` and `eval`.

use std::cell::RefCell;

use phpc_abi::decl::{Diagnostic, flag};
use phpc_abi::ops::Inclusion;

use super::Unit;
use crate::call::invoke;
use crate::os::{self, SourceKind};
use crate::prelude::*;
use crate::registry::Registry;
use crate::scope::{self, Scope};

ini_settings! {
    pub static INCLUDE_PATH = "include_path", ".:", on_change = is_not_empty;
}

fn is_not_empty(_: &mut Ctx, value: &Str) -> Result<bool> {
    Ok(!value.is_empty())
}

/// What the stream wrappers make of a name.
pub enum Fetched {
    /// It is a plain file, to be found by this name.
    Local(Str),
    Source {
        source: Str,
        path: Str,
    },
    Skipped,
    /// They have warned of the reason.
    Failed,
}

pub type Fetch = fn(&mut Ctx, name: &Str, keyword: &'static str, is_skipped: &dyn Fn(&Str) -> bool) -> Result<Fetched>;

/// Set by the extension that has stream wrappers, when their table is first used.
pub static WRAPPERS: Installed<Fetch> = Installed::nothing();

/// Runs the entry script, which it is given, with something before and after it.
pub type Surround = fn(&mut Ctx, &dyn Fn(&mut Ctx) -> Result<()>) -> Result<()>;

pub static SURROUND_SCRIPT: Installed<Surround> = Installed::nothing();

type FindPrepared = fn(&[u8]) -> Option<&'static Unit>;

/// Set in a server's snapshot.
pub(super) static FIND_PREPARED: Installed<FindPrepared> = Installed::nothing();

fn prepared(path: &[u8]) -> Option<&'static Unit> {
    FIND_PREPARED.get()?(path)
}

/// Gives the script to run in place of the entry script.
pub static CHOOSE_SCRIPT: Installed<fn(&mut Ctx) -> Result<&'static Unit>> = Installed::nothing();
/// Is given what the script returns.
pub static AFTER_SCRIPT: Installed<fn(&mut Ctx, Value) -> Result<()>> = Installed::nothing();

/// A unit that can be run again, if the source is still the same.
struct Known {
    unit: &'static Unit,
    source: Option<Str>,
}

static KNOWN: Global<Registry<Known>> = Global::new(Registry::new());
static INCLUDED: Global<RefCell<Option<Array>>> = Global::new(RefCell::new(None));

pub(super) fn remember(key: Str, unit: &'static Unit, source: Option<Str>) {
    KNOWN.insert(key, Box::leak(Box::new(Known { unit, source })));
}

/// Each run makes its anonymous classes anew, so code that has any is loaded again.
fn is_reusable(unit: &Unit) -> bool {
    unit.classes.is_empty()
}

/// The paths of the files that have been run, as keys.
pub fn included() -> Array {
    INCLUDED.borrow().clone().unwrap_or_default()
}

fn is_included(path: &Str) -> bool {
    included().get_str(path).is_some()
}

fn record(path: &Str) {
    INCLUDED.borrow_mut().get_or_insert_with(Array::new).set(&Key::Str(path.clone()), Value::Null);
}

fn word(inclusion: Inclusion) -> &'static str {
    ["include", "include_once", "require", "require_once", "eval"][inclusion as usize]
}

/// What ran the frame, if it is of an included file or an `eval`. Such a frame keeps that in place of an owner.
pub(crate) fn keyword(frame: Frame) -> Option<&'static str> {
    let number = frame.function().is(flag::TOP_LEVEL).then(|| frame.header().owner.get())?.checked_sub(1)?;
    Some(word(Inclusion::from_immediate(number)))
}

/// The frames whose `include` or `eval` has begun, but has no frame of its own yet.
static PREPARING: Global<RefCell<Vec<(Frame, Inclusion)>>> = Global::new(RefCell::new(Vec::new()));

fn preparing<T>(ctx: &mut Ctx, inclusion: Inclusion, action: impl FnOnce(&mut Ctx) -> T) -> T {
    let includer = ctx.frame();
    PREPARING.borrow_mut().push((includer, inclusion));
    let outcome = action(ctx);
    PREPARING.borrow_mut().retain(|&(frame, _)| frame != includer);
    outcome
}

/// What the frame is opening or compiling a file for.
pub(crate) fn keyword_in_progress(includer: Frame) -> Option<&'static str> {
    PREPARING.borrow().iter().find(|(frame, _)| *frame == includer).map(|&(_, inclusion)| word(inclusion))
}

fn run(ctx: &mut Ctx, unit: &'static Unit, variables: &Scope, inclusion: Option<Inclusion>) -> Result<Value> {
    match inclusion {
        Some(inclusion) => preparing(ctx, inclusion, |ctx| unit.announce(ctx))?,
        None => unit.announce(ctx)?,
    }
    let includer = ctx.frame();
    let function = unit.body(0).shared_instance(includer.scope());
    let owner = inclusion.map_or(0, |inclusion| inclusion as u32 + 1);
    let count = function.body.variables().len();
    let frame = invoke::push(ctx, function, owner, includer.receiver(), count)?;
    frame.header().info.set(0);
    let statics = function.statics.take();
    let outcome = variables.lend(frame, || invoke::run(frame));
    function.statics.replace(statics);
    outcome
}

pub(crate) fn run_entry_script(ctx: &mut Ctx) -> Result<()> {
    let unit = match CHOOSE_SCRIPT.get() {
        Some(choose) => choose(ctx)?,
        None => prepared(b"").unwrap_or_else(|| Unit::load(os::entry_unit())),
    };
    if unit.path.starts_with(b"/") {
        record(&unit.path);
        remember(unit.path.clone(), unit, None);
    }
    if let Some(prelude) = os::compiled_unit(phpc_abi::module::PRELUDE_PATH.as_bytes()) {
        run(ctx, Unit::load(prelude), scope::globals(), None)?;
    }
    let run_script = |ctx: &mut Ctx| {
        let result = run(ctx, unit, scope::globals(), None)?;
        AFTER_SCRIPT.get().map_or(Ok(()), |after| after(ctx, result))
    };
    match SURROUND_SCRIPT.get() {
        Some(surround) => surround(ctx, &run_script),
        None => run_script(ctx),
    }
}

/// The script at a path, from the module or else from the host's compiler.
pub fn load_script(ctx: &mut Ctx, path: &[u8]) -> Result<Option<&'static Unit>> {
    let Ok(path) = os::fs::real_path(path).map(Str::from) else { return Ok(None) };
    if let Some(unit) = built_in_unit(&path).or_else(|| prepared(&path)) {
        return Ok(Some(unit));
    }
    os::fs::read(&path).ok().map(|source| compile(ctx, &source.into(), &path, SourceKind::File)).transpose()
}

fn compile(ctx: &mut Ctx, source: &Str, path: &Str, kind: SourceKind) -> Result<&'static Unit> {
    match os::compile(source, path, kind) {
        Some(loaded) => Ok(Unit::load(loaded)),
        None if kind == SourceKind::Eval => Err(ctx.error("eval() needs the compiler: run this module with phpc")),
        None => {
            Err(ctx
                .error(text!("{} was not compiled into this module: build it in, or run the module with phpc", path)))
        }
    }
}

fn eval(ctx: &mut Ctx, source: &Str) -> Result<&'static Unit> {
    let (file, line) = ctx.location().unwrap_or_default();
    let path = text!("{}({}) : eval()'d code", file, line);
    let key = text!("{}\0{}", path, source);
    if let Some(known) = KNOWN.get(&key) {
        return Ok(known.unit);
    }
    let unit = compile(ctx, source, &path, SourceKind::Eval)?;
    if is_reusable(unit) {
        remember(key, unit, None);
    }
    Ok(unit)
}

fn unit_of_source(ctx: &mut Ctx, path: &Str, source: Str, is_repeat: bool) -> Result<&'static Unit> {
    if let Some(known) = KNOWN.get(path).filter(|known| known.source.as_ref() == Some(&source)) {
        return Ok(known.unit);
    }
    let unit = compile(ctx, &source, path, SourceKind::File)?;
    // Most files are run once, so only the others are worth keeping the text of.
    if is_repeat && is_reusable(unit) {
        remember(path.clone(), unit, Some(source));
    }
    Ok(unit)
}

fn built_in_unit(path: &Str) -> Option<&'static Unit> {
    let loaded = os::compiled_unit(path)?;
    Some(KNOWN.get(path).map(|known| known.unit).unwrap_or_else(|| {
        let unit = Unit::load(loaded);
        os::prepared::suggest(phpc_abi::module::prepare::FILE, path);
        remember(path.clone(), unit, None);
        unit
    }))
}

/// The real path of the file that `include` finds by this name: on the include path, then beside the running file.
pub fn resolve(ctx: &Ctx, name: &[u8]) -> os::Result<Vec<u8>> {
    let name = name.strip_prefix(b"file://").unwrap_or(name);
    if [&b"/"[..], b"./", b"../"].iter().any(|prefix| name.starts_with(prefix)) {
        return os::fs::real_path(name);
    }
    let (search_path, running) = (INCLUDE_PATH.text(), ctx.location().unwrap_or_default().0);
    let beside = running.iter().rposition(|&byte| byte == b'/').map(|slash| &running[..slash]);
    let mut directories =
        search_path.split(|&byte| byte == b':').filter(|directory| !directory.is_empty()).chain(beside);
    let found = directories.find_map(|directory| os::fs::real_path(&text!("{}/{}", directory, name)).ok());
    found.map_or_else(|| os::fs::real_path(name), Ok)
}

fn is_url(name: &[u8]) -> bool {
    let scheme = name.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
    scheme > 1 && name[scheme..].starts_with(b"://") && !name.starts_with(b"file://") || name.starts_with(b"data:")
}

enum Opened {
    Unit(&'static Unit),
    AlreadyIncluded,
    Failed,
}

fn is_not_parse_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.level != level::PARSE
}

fn open(ctx: &mut Ctx, name: &Str, inclusion: Inclusion) -> Result<Opened> {
    let is_once = matches!(inclusion, Inclusion::IncludeOnce | Inclusion::RequireOnce);
    let is_skipped = |path: &Str| is_once && is_included(path);
    let refuse = |ctx: &mut Ctx, reason: &str| {
        let message = text!("Failed to open stream: {}", reason);
        ctx.raise_in(level::WARNING, word(inclusion).as_bytes(), name, &message).map(|()| Opened::Failed)
    };
    // By name, so that only a program which has streams anyway holds the wrappers.
    if WRAPPERS.get().is_none()
        && is_url(name)
        && let Ok(list_wrappers) = Callable::resolve(ctx, &literal!("stream_get_wrappers").into())?
    {
        ctx.call(&list_wrappers, &[])?;
    }
    let fetched = WRAPPERS.get().map(|fetch| fetch(ctx, name, word(inclusion), &is_skipped)).transpose()?;
    let (source, path) = match fetched.unwrap_or_else(|| Fetched::Local(name.clone())) {
        Fetched::Source { source, path } => (source, path),
        Fetched::Skipped => return Ok(Opened::AlreadyIncluded),
        Fetched::Failed => return Ok(Opened::Failed),
        Fetched::Local(name) => {
            // The host can tell more cheaply where a name leads, unless the module has files of its own.
            let is_for_host = name.starts_with(b"/") && os::image::entry_path().is_none();
            let found = is_for_host.then(|| prepared(&name)).flatten();
            let path = match found.map_or_else(|| resolve(ctx, &name).map(Str::from), |unit| Ok(unit.path.clone())) {
                Ok(path) => path,
                Err(error) => return refuse(ctx, error.message()),
            };
            if is_skipped(&path) {
                return Ok(Opened::AlreadyIncluded);
            }
            if let Some(unit) = built_in_unit(&path) {
                record(&path);
                return Ok(Opened::Unit(unit));
            }
            let found =
                found.or_else(|| prepared(&path)).filter(|unit| unit.decl.diagnostics.iter().all(is_not_parse_error));
            if let Some(unit) = found.filter(|unit| is_reusable(unit) || !is_included(&path)) {
                record(&path);
                return Ok(Opened::Unit(unit));
            }
            match os::fs::read(&path) {
                Ok(source) => (Str::from(source), path),
                Err(error) => return refuse(ctx, error.message()),
            }
        }
    };
    let is_repeat = is_included(&path);
    let unit = unit_of_source(ctx, &path, source, is_repeat)?;
    if is_once || unit.decl.diagnostics.iter().all(is_not_parse_error) {
        record(&path);
    }
    Ok(Opened::Unit(unit))
}

/// Runs a file or a string in the scope of the running frame.
pub fn include(ctx: &mut Ctx, source: &Str, inclusion: Inclusion) -> Result<Value> {
    let opened = match inclusion {
        Inclusion::Eval if source.is_empty() => return Ok(Value::Bool(false)),
        Inclusion::Eval => Opened::Unit(eval(ctx, source)?),
        _ if source.is_empty() => return Err(ctx.value_error("Path must not be empty")),
        _ if source.contains(&0) => Opened::Failed,
        _ => preparing(ctx, inclusion, |ctx| open(ctx, source, inclusion))?,
    };
    let (name, search_path) = (until_nul(source), INCLUDE_PATH.text());
    match opened {
        Opened::Unit(unit) if ctx.frame().previous().is_none() => run(ctx, unit, scope::globals(), None),
        Opened::Unit(unit) if ctx.frame().function().is_builtin() => run(ctx, unit, &Scope::default(), Some(inclusion)),
        Opened::Unit(unit) => run(ctx, unit, Scope::of(&ctx.frame()), Some(inclusion)),
        Opened::AlreadyIncluded => Ok(Value::Bool(true)),
        Opened::Failed if matches!(inclusion, Inclusion::Require | Inclusion::RequireOnce) => {
            Err(ctx.error(text!("Failed opening required '{}' (include_path='{}')", name, search_path)))
        }
        Opened::Failed => {
            let message = text!("Failed opening '{}' for inclusion (include_path='{}')", name, search_path);
            preparing(ctx, inclusion, |ctx| ctx.raise_in(level::WARNING, word(inclusion).as_bytes(), b"", &message))?;
            Ok(Value::Bool(false))
        }
    }
}
