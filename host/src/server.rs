//! The server: it accepts connections, speaks HTTP or FastCGI on them, and has workers run the scripts.

mod application;
mod fastcgi;
mod http;
mod log;
mod patience;
pub mod site;
mod workers;

use std::fs::{self, Permissions};
use std::io;
use std::net::SocketAddr;
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::{TcpListener, TcpSocket, UnixListener};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{Semaphore, watch};

pub use self::application::{Application, Program, Temporary};
use self::patience::Patient;
use self::workers::Workers;

/// Further clients wait in the system's queue.
const MAX_CONNECTIONS: u32 = 4096;
/// Room for those, a static file for each, and the scripts' own files.
const WANTED_DESCRIPTORS: u64 = 4 * MAX_CONNECTIONS as u64;
/// One thread moves the bytes for this many cores of workers.
const CORES_FOR_EACH_THREAD: usize = 8;
/// Scripts also wait, for locks and disks.
const WORKERS_FOR_EACH_CORE: usize = 4;

pub enum Endpoint {
    Http(String),
    FastCgi(String),
    FastCgiSocket { path: PathBuf, mode: u32 },
}

pub struct Limits {
    pub workers: Option<usize>,
    /// How long a client may keep the server waiting.
    pub timeout: Duration,
}

struct Server {
    application: Arc<Application>,
    workers: Workers,
    timeout: Duration,
    max_body: u64,
    logs_requests: bool,
    /// Becomes true at a signal.
    is_stopping: watch::Receiver<bool>,
}

impl Server {
    async fn stopping(&self) {
        _ = self.is_stopping.clone().wait_for(|&is_stopping| is_stopping).await;
    }
}

/// Serves until a signal comes and the requests in flight are done.
pub fn run(application: Application, endpoint: &Endpoint, limits: &Limits, logs_requests: bool) -> Result<u8> {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let current = current.map(|current| current.max(WANTED_DESCRIPTORS.min(maximum.unwrap_or(u64::MAX))));
    setrlimit(Resource::Nofile, Rlimit { current, maximum })?;

    let cores = std::thread::available_parallelism()?.get();
    let (max_body, application) = (application.max_body()?, Arc::new(application));
    let workers = Workers::new(application.clone(), limits.workers.unwrap_or(WORKERS_FOR_EACH_CORE * cores))?;
    let (stop, is_stopping) = watch::channel(false);
    let server =
        Arc::new(Server { application, workers, timeout: limits.timeout, max_body, logs_requests, is_stopping });
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    let runtime = builder.worker_threads(cores.div_ceil(CORES_FOR_EACH_THREAD)).enable_all().build()?;
    let outcome = runtime.block_on(async {
        tokio::spawn(accept_until_signal(Listener::open(endpoint).await?, server.clone(), stop)).await?
    });
    server.application.temporary.clean_up();
    runtime.shutdown_background();
    outcome
}

async fn accept_until_signal(listener: Listener, server: Arc<Server>, stop: watch::Sender<bool>) -> Result<u8> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    log::line(format_args!("phpc is listening on {}", listener.name()?));
    let connections = Arc::new(Semaphore::new(MAX_CONNECTIONS as usize));
    tokio::select! {
        () = listener.accept_all(&server, &connections) => {}
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
    }
    drop(listener);
    log::line(format_args!("Finishing the requests in flight"));
    stop.send_replace(true);
    let drained = async {
        drop(connections.acquire_many(MAX_CONNECTIONS).await);
        // A script may outlive its client.
        while server.workers.is_busy() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    Ok(tokio::select! {
        () = drained => 0,
        _ = terminate.recv() => 1,
        _ = interrupt.recv() => 1,
    })
}

enum Listener {
    Http(TcpListener),
    FastCgi(TcpListener),
    FastCgiSocket(UnixListener, PathBuf),
}

async fn listen(address: &str) -> io::Result<TcpListener> {
    let found: Vec<SocketAddr> = tokio::net::lookup_host(address).await?.collect();
    let address = *found.iter().min_by_key(|address| address.is_ipv6()).ok_or(io::ErrorKind::AddrNotAvailable)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    // Each connection inherits this.
    socket.set_nodelay(true)?;
    socket.bind(address)?;
    socket.listen(MAX_CONNECTIONS)
}

fn listen_at(path: &Path, mode: u32) -> io::Result<UnixListener> {
    // A server that was killed leaves its socket behind.
    if fs::symlink_metadata(path).is_ok_and(|file| file.file_type().is_socket())
        && std::os::unix::net::UnixStream::connect(path)
            .is_err_and(|error| error.kind() == io::ErrorKind::ConnectionRefused)
    {
        fs::remove_file(path)?;
    }
    let listener = UnixListener::bind(path)?;
    fs::set_permissions(path, Permissions::from_mode(mode))?;
    Ok(listener)
}

impl Listener {
    async fn open(endpoint: &Endpoint) -> Result<Self> {
        let (opened, name) = match endpoint {
            Endpoint::Http(address) => (listen(address).await.map(Self::Http), address.clone()),
            Endpoint::FastCgi(address) => (listen(address).await.map(Self::FastCgi), address.clone()),
            Endpoint::FastCgiSocket { path, mode } => (
                listen_at(path, *mode).map(|socket| Self::FastCgiSocket(socket, path.clone())),
                path.display().to_string(),
            ),
        };
        opened.with_context(|| format!("cannot listen on {name}"))
    }

    fn name(&self) -> io::Result<String> {
        Ok(match self {
            Self::Http(socket) => format!("http://{}", socket.local_addr()?),
            Self::FastCgi(socket) => format!("fastcgi://{}", socket.local_addr()?),
            Self::FastCgiSocket(_, path) => format!("unix:{}", path.display()),
        })
    }

    async fn accept_all(&self, server: &Arc<Server>, connections: &Arc<Semaphore>) {
        while let Ok(permit) = connections.clone().acquire_owned().await {
            if let Err(error) = self.accept(server.clone(), permit).await {
                log::line(format_args!("Cannot accept a connection: {error}"));
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }

    async fn accept(&self, server: Arc<Server>, permit: impl Send + 'static) -> io::Result<()> {
        fn spawn(connection: impl Future<Output = ()> + Send + 'static, permit: impl Send + 'static) {
            tokio::spawn(async move {
                connection.await;
                drop(permit);
            });
        }
        let timeout = server.timeout;
        match self {
            Self::Http(socket) => {
                let (stream, remote) = socket.accept().await?;
                let ends = http::Ends { local: stream.local_addr()?, remote };
                spawn(http::serve(Patient::new(stream, timeout), ends, server), permit);
            }
            Self::FastCgi(socket) => {
                spawn(fastcgi::serve(Patient::new(socket.accept().await?.0, timeout), server), permit)
            }
            Self::FastCgiSocket(socket, _) => {
                spawn(fastcgi::serve(Patient::new(socket.accept().await?.0, timeout), server), permit);
            }
        }
        Ok(())
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Self::FastCgiSocket(_, path) = self {
            _ = fs::remove_file(path);
        }
    }
}
