//! The host's side of [`phpc_abi::service`].

mod arguments;
mod files;
mod locks;
mod processes;
mod serving;
mod sqlite;
mod timer;
mod units;

use std::io;
use std::os::unix::ffi::OsStringExt;

use anyhow::{Context, Result, ensure};
use phpc_abi::module::{STACK_POINTER, fiber};
use phpc_abi::service::{Request, Service};
use wasmtime::{Caller, Func, Ref, Store, format_err};

use self::arguments::Arguments;
use self::files::Descriptors;
use self::timer::Timer;
use self::units::Units;
use crate::Rights;
use crate::caps::Share;
use crate::process::{Runtime, State};

pub use self::files::real_path;

/// Bytes of PHP frames. Each may cost a few bytes of native stack, and [`crate::STACK_SIZE`] leaves room for that.
const STACK_BUDGET: usize = 64 << 20;

#[derive(Default)]
pub(crate) struct Services {
    timer: Option<Timer>,
    reply: Vec<u8>,
    descriptors: Descriptors,
    locks: locks::Locks,
    pub units: Units,
    databases: Option<sqlite::Databases>,
    /// What the code that the program has had compiled takes.
    code_share: Option<Share>,
    failure: Option<anyhow::Error>,
    pub serving: serving::Serving,
}

impl Services {
    /// Closes all that the program left open. Its code stays linked.
    pub fn end_request(&mut self) {
        *self = Self { units: std::mem::take(&mut self.units), ..Self::default() };
    }

    pub fn set_reply(&mut self, bytes: Vec<u8>) {
        self.reply = bytes;
    }

    pub fn fail(&mut self, failure: anyhow::Error) {
        self.failure = Some(failure);
    }

    /// Why a service ended the program, if one did.
    pub fn take_failure(&mut self) -> Option<anyhow::Error> {
        self.failure.take()
    }
}

enum Answer {
    Number(i64),
    Reply(Vec<u8>),
}

impl Answer {
    fn words(words: impl IntoIterator<Item = i64>) -> Self {
        Self::Reply(words.into_iter().flat_map(i64::to_le_bytes).collect())
    }

    fn texts<T: AsRef<[u8]>>(texts: impl IntoIterator<Item = T>) -> Self {
        Self::Reply(texts.into_iter().flat_map(|text| [text.as_ref(), b"\0"].concat()).collect())
    }

    fn path(path: std::path::PathBuf) -> Self {
        Self::Reply(path.into_os_string().into_vec())
    }
}

impl From<()> for Answer {
    fn from((): ()) -> Self {
        Self::Number(0)
    }
}

/// Puts the services that the program has a right to in its table.
pub(crate) fn offer(store: &mut Store<State>, runtime: Runtime) -> Result<()> {
    let system = matches!(store.data().process.rights, Rights::User).then_some(Service::System);
    // A module that keeps only part of the runtime does not export what new code would import.
    let compiler = runtime.instance.get_export(&mut *store, STACK_POINTER).map(|_| Service::Compiler);
    store.data_mut().services.units.resumable =
        runtime.instance.get_export(&mut *store, fiber::SITE).map(|_| runtime.instance);
    for service in [Service::Session].into_iter().chain(compiler).chain(system) {
        let function = Func::wrap(&mut *store, move |mut caller: Caller<'_, State>, request: u32, arguments: u32| {
            let outcome = serve(&mut caller, runtime, service, request, arguments).map_err(|failure| {
                caller.data_mut().services.fail(failure);
                format_err!("a service failed")
            });
            caller.data_mut().check_time().and(outcome)
        });
        install(store, runtime, service, function)?;
    }
    let sqlite = Func::wrap(&mut *store, move |mut caller: Caller<'_, State>, _: u32, arguments: u32| {
        let outcome = sqlite::serve(&mut caller, runtime, arguments);
        serving::note_call(Request::CallSqlite, caller.data_mut());
        outcome
    });
    install(store, runtime, Service::Sqlite, sqlite)
}

fn install(store: &mut Store<State>, runtime: Runtime, service: Service, function: Func) -> Result<()> {
    let index = runtime.table.grow(&mut *store, 1, Ref::Func(Some(function)))? as u32;
    Ok(runtime.memory.write(store, service.address() as usize, &index.to_le_bytes())?)
}

fn serve(
    caller: &mut Caller<'_, State>,
    runtime: Runtime,
    service: Service,
    request: u32,
    address: u32,
) -> Result<i64> {
    let request = Request::from_number(request).context("the module was built by a later version of phpc")?;
    // This is what keeps a sandbox closed: it holds no function for the system's service.
    ensure!(request.service() == service, "the module asked for {request:?} without the right to");
    let (memory, state) = runtime.memory.data_and_store_mut(&mut *caller);
    let mut arguments = Arguments::at(memory, address)?;
    let own = state.exchange.as_mut().and_then(|exchange| {
        serving::serve(request, &mut arguments, exchange, &mut state.services.serving).transpose()
    });
    let outcome = match service {
        _ if let Some(outcome) = own => outcome,
        Service::Session => session(request, &mut arguments, state),
        Service::System => files::serve(request, &mut arguments, &mut state.services.descriptors),
        Service::Compiler if request == Request::Link => {
            let memory_base = arguments.number(0) as u32;
            return units::link(caller, runtime, memory_base);
        }
        Service::Compiler if request == Request::MakeResumable => {
            return units::make_resumable(caller, runtime).map(i64::from);
        }
        Service::Compiler => return units::compile(request, &arguments, state),
        Service::Sqlite => unreachable!("it has a function of its own"),
    };
    serving::note_call(request, state);
    Ok(match outcome {
        Ok(Answer::Number(number)) => number,
        Ok(Answer::Reply(bytes)) => {
            state.services.reply = bytes;
            state.services.reply.len() as i64
        }
        Err(error) => -i64::from(error.raw_os_error().unwrap_or(libc::EINVAL)),
    })
}

fn session(request: Request, arguments: &mut Arguments<'_>, state: &mut State) -> io::Result<Answer> {
    Ok(match request {
        Request::TakeReply => {
            io::Write::write_all(&mut arguments.buffer(0)?, &std::mem::take(&mut state.services.reply))?.into()
        }
        Request::Settings => Answer::texts(state.process.settings.iter().flat_map(|(key, value)| [key, value])),
        Request::StackBudget => Answer::Number(
            state.process.caps.memory.map_or(STACK_BUDGET, |cap| STACK_BUDGET.min((cap / 8) & !0xffff)) as i64,
        ),
        Request::WorkingDirectory => Answer::path(match &state.process.rights {
            Rights::User => std::env::current_dir()?,
            Rights::Sandbox { working_directory, .. } => working_directory.clone(),
        }),
        Request::SetTimeLimit => {
            state.services.timer = None;
            if let seconds @ 1.. = arguments.number(0) as u32 {
                // SAFETY: the store owns both the timer and the memory, which never moves, and drops its data first.
                state.services.timer = Some(unsafe { Timer::start(seconds, arguments.memory()) }?);
            }
            ().into()
        }
        Request::LockFile => Answer::Number(state.services.locks.take(
            &state.process.rights,
            arguments.path(0)?,
            arguments.number(1),
            state.deadline,
        )?),
        Request::UnlockFile => state.services.locks.release(arguments.number(0))?.into(),
        Request::FindPrepared if let (Some(prepared), Some(exchange)) = (&mut state.prepared, &state.exchange) => {
            let path = arguments.path(0)?;
            let path = if path.as_os_str().is_empty() { exchange.script.as_deref() } else { Some(path) };
            let found = path.and_then(|path| prepared.find(path, &state.process.rights, exchange.fresh_until));
            Answer::Number(found.ok_or(rustix::io::Errno::NOENT)?.into())
        }
        Request::Suggest if let Some(prepared) = &mut state.prepared => {
            prepared.suggest(arguments.bytes(0)?, arguments.bytes(1)?);
            ().into()
        }
        _ => return Err(io::Error::from_raw_os_error(libc::ENOSYS)),
    })
}
