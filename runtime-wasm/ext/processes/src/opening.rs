//! `proc_open` and what works on its result.

use std::cell::LazyCell;
use std::rc::Rc;

use phpc_core::abi::service::channel;
use phpc_core::os::fs::Descriptor;
use phpc_core::os::service::Argument::Number;
use phpc_core::os::service::{self, Request};
use phpc_core::os::{self, Errno};
use phpc_core::prelude::*;
use phpc_core::value::ResourceData;
use phpc_files::{Opening, Plain, Stream};

use crate::child::{self, Child, Owned, Report};

struct Process {
    child: Rc<Child>,
    command: Str,
    pipes: Vec<Resource>,
}

impl ResourceData for Process {
    fn type_name(&self) -> &'static str {
        "process"
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.pipes.iter().for_each(Resource::close);
        self.child.poll(false);
    }
}

/// The child's end, and the parent's with its mode.
type Ends = (Owned, Option<(Owned, &'static [u8])>);

/// The master and the slave of the one pseudoterminal that a child's descriptors share.
type Terminal = LazyCell<os::Result<(Owned, Owned)>>;

fn refuse<T>(ctx: &mut Ctx, message: Str) -> Result<Option<T>> {
    ctx.builtin_warning(message).map(|()| None)
}

fn share(ctx: &mut Ctx, stream: &Stream) -> Result<Option<os::Result<Ends>>> {
    Ok(stream.descriptor(ctx, false)?.map(|descriptor| Ok((Owned::copy_of(descriptor)?, None))))
}

/// `None` after a warning.
fn prepare(
    ctx: &mut Ctx,
    description: &Value,
    earlier: &[(i32, Owned)],
    terminal: &Terminal,
) -> Result<Option<os::Result<Ends>>> {
    let parts = match description {
        Value::Array(parts) => parts,
        Value::Resource(resource) => {
            let stream = Stream::in_resource(resource);
            let stream = stream
                .ok_or_else(|| ctx.type_error("proc_open(): supplied resource is not a valid stream resource"))?;
            return share(ctx, &stream);
        }
        _ => return Err(ctx.argument_value_error(2, "must only contain arrays and streams")),
    };
    let part = |ctx: &mut Ctx, index: i64, what: &str| {
        parts.get_int(index).map(Value::to_plain).ok_or_else(|| ctx.value_error(text!("Missing {}", what)))
    };
    let text = |ctx: &mut Ctx, index: i64, what: &str| part(ctx, index, what)?.to_str(ctx);
    Ok(Some(match &text(ctx, 0, "handle qualifier")?[..] {
        b"pipe" if text(ctx, 1, "mode parameter for 'pipe'")?.starts_with(b"w") => {
            Owned::pipe(channel::PIPE).map(|(reader, writer)| (writer, Some((reader, &b"r"[..]))))
        }
        b"pipe" => Owned::pipe(channel::PIPE).map(|(reader, writer)| (reader, Some((writer, &b"w"[..])))),
        b"socket" => Owned::pipe(channel::SOCKETS).map(|(theirs, ours)| (theirs, Some((ours, &b"r+"[..])))),
        b"null" => Owned::null().map(|null| (null, None)),
        b"file" => {
            let (path, mode) =
                (text(ctx, 1, "file name parameter for 'file'")?, text(ctx, 2, "mode parameter for 'file'")?);
            return phpc_files::open(ctx, &path, &mode, &Opening::default())?
                .map_or(Ok(None), |file| file.once(ctx, share));
        }
        b"redirect" => {
            let target = match part(ctx, 1, "redirection target")? {
                Value::Int(target) => target,
                other => {
                    return Err(
                        ctx.type_error(text!("Redirection target must be of type int, {} given", other.type_name()))
                    );
                }
            };
            let descriptor = match earlier.iter().find(|(number, _)| i64::from(*number) == target) {
                Some((_, descriptor)) => descriptor.get(),
                None if matches!(target, 1 | 2) => Descriptor(target as u32),
                None => return refuse(ctx, text!("Redirection target {} not found", target)),
            };
            Owned::copy_of(descriptor).map(|copy| (copy, None))
        }
        b"pty" => terminal.as_ref().map_err(|error| *error).and_then(|(master, slave)| {
            Ok((Owned::copy_of(slave.get())?, Some((Owned::copy_of(master.get())?, &b"r+"[..]))))
        }),
        other => return refuse(ctx, text!("{} is not a valid descriptor spec/mode", other)),
    }))
}

fn words_of(ctx: &mut Ctx, command: &Array) -> Result<Vec<Str>> {
    let words = command.values().map(|word| word.to_plain().to_str(ctx)).collect::<Result<Vec<_>>>()?;
    match (words.first(), words.iter().position(|word| word.contains(&0))) {
        (None, _) => Err(ctx.argument_value_error(1, "must not be empty")),
        (Some(program), _) if program.is_empty() => {
            Err(ctx.value_error("First element must contain a non-empty program name"))
        }
        (_, Some(index)) => Err(ctx.value_error(text!("Command array element {} contains a null byte", index + 1))),
        _ => Ok(words),
    }
}

#[php_function(
    "proc_open(array|string $command, array $descriptor_spec, &$pipes, ?path $cwd = null, ?array $env_vars = null, ?array $options = null)"
)]
fn proc_open(
    ctx: &mut Ctx,
    command: &Value,
    descriptions: &Array,
    pipes: &Ref,
    directory: Option<&[u8]>,
    variables: Option<&Array>,
    _options: Option<&Array>,
) -> Result<Value> {
    child::require_right(ctx)?;
    let (words, command) = match command {
        Value::Array(words) => words_of(ctx, words).map(|words| (words.clone(), words[0].clone()))?,
        _ => command.to_str(ctx).map(|command| (child::through_shell(&command), command))?,
    };
    let is_given = |(_, value): &(Key, Value)| {
        !value.is_null() && !matches!(value, Value::Bool(false)) && value.as_str().is_none_or(|text| !text.is_empty())
    };
    let given =
        variables.map(|all| all.iter().map(|(name, value)| (name, value.to_plain())).filter(is_given).collect());
    let environment = child::environment_of(ctx, &given.unwrap_or_else(phpc_functions::environment))?;

    let failed = |ctx: &mut Ctx, step: &str, error: Errno| {
        ctx.builtin_warning(text!("{} failed: {}", step, error.message())).map(|()| false.into())
    };
    let (mut theirs, mut ours, terminal) = (Vec::new(), Vec::new(), Terminal::new(|| Owned::pipe(channel::TERMINAL)));
    for (key, description) in descriptions {
        let Key::Int(number) = key else { return Err(ctx.argument_value_error(2, "must be an integer indexed array")) };
        match prepare(ctx, &description.to_plain(), &theirs, &terminal)? {
            None => return Ok(false.into()),
            Some(Err(error)) => return failed(ctx, "Opening a descriptor", error),
            Some(Ok((their_end, our_end))) => {
                theirs.push((number as i32, their_end));
                ours.extend(our_end.map(|(end, mode)| (key, end, mode)));
            }
        }
    }
    // The system knows nothing of a directory that is only in the module, and has no inode.
    let own = || os::fs::status(b".", true).is_ok_and(|status| status.inode != 0).then_some(&b"."[..]);
    let directory = os::fs::system_path(directory.filter(|path| !path.is_empty()).or_else(own).unwrap_or_default());
    let child = match Child::start(&words, &environment, &directory, &theirs) {
        Ok(child) => child.into(),
        Err(error) => return failed(ctx, "Exec", error),
    };
    let streams: Array = ours
        .into_iter()
        .map(|(key, end, mode)| (key, Value::from(Plain::new(end.release()).into_stream(mode).into_resource())))
        .collect();
    let process = Resource::new(Process {
        child,
        command,
        pipes: streams.values().filter_map(Value::as_resource).cloned().collect(),
    });
    pipes.assign(ctx, streams).map(|()| process.into())
}

fn child_of(ctx: &mut Ctx, process: &Resource) -> Result<(Rc<Child>, Str)> {
    let found = process.data::<Process>().map(|process| (process.child.clone(), process.command.clone()));
    found.ok_or_else(|| {
        ctx.type_error(text!("{}(): supplied resource is not a valid process resource", ctx.builtin_name()))
    })
}

#[php_function("proc_close(resource $process): int")]
fn proc_close(ctx: &mut Ctx, process: &Resource) -> Result<i64> {
    let (child, _) = child_of(ctx, process)?;
    process.close();
    Ok(child.wait())
}

#[php_function("proc_terminate(resource $process, int $signal = 15): bool")]
fn proc_terminate(ctx: &mut Ctx, process: &Resource, signal: i64) -> Result<bool> {
    let (child, _) = child_of(ctx, process)?;
    // Once it has been waited for, its number may be another's.
    Ok(!child.has_ended() && service::request(Request::Kill, &mut [Number(child.id), Number(signal)]).is_ok())
}

#[php_function("proc_get_status(resource $process): array")]
fn proc_get_status(ctx: &mut Ctx, process: &Resource) -> Result<Array> {
    let (child, command) = child_of(ctx, process)?;
    let (exit_code, killed_by, stopped_by) = match child.poll(false) {
        Some(Report::Exited(status)) => (status, 0, 0),
        Some(Report::Killed { signal, .. }) => (-1, signal, 0),
        Some(Report::Stopped(signal)) => (-1, 0, signal),
        None => (-1, 0, 0),
    };
    let mut status = Array::new();
    status.insert("command", command);
    status.insert("pid", child.id);
    status.insert("cached", exit_code >= 0);
    status.insert("running", !child.has_ended());
    status.insert("signaled", killed_by != 0);
    status.insert("stopped", stopped_by != 0);
    status.insert("exitcode", exit_code);
    status.insert("termsig", killed_by);
    status.insert("stopsig", stopped_by);
    Ok(status)
}

#[php_function("proc_nice(int $priority): bool")]
fn proc_nice(ctx: &mut Ctx, priority: i64) -> Result<bool> {
    let complaint = match service::request(Request::Nice, &mut [Number(priority)]) {
        Ok(_) => return Ok(true),
        Err(Errno::NOSYS) => Errno::NOSYS.message(),
        Err(_) => "Only a super user may attempt to increase the priority of a process",
    };
    ctx.builtin_warning(complaint).map(|()| false)
}
