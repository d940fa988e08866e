//! The threads that run scripts, and the way back for their output.

use std::collections::VecDeque;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::task::{Context, Poll};
use std::thread::{self, Thread};
use std::time::Instant;

use anyhow::Result;
use bytes::Bytes;
use phpc_engine::{Output, Worker};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::application::{Application, Call};
use super::log;

/// How many pieces of output may wait for a slow client before the script must wait too.
const MAX_WAITING_PIECES: usize = 64;

pub enum Event {
    Output(Bytes),
    /// The script has ended, and all that it had open is closed.
    End,
    /// It broke off, for a reason that is in the log.
    Failure,
}

/// What a script gives back. Dropping it tells the script that the client has gone.
pub struct Reply {
    events: UnboundedReceiver<Event>,
    /// Holds one for each piece of output that is on its way.
    waiting: mpsc::Receiver<()>,
}

impl Reply {
    pub fn poll_next(&mut self, context: &mut Context<'_>) -> Poll<Event> {
        self.events.poll_recv(context).map(|event| {
            _ = self.waiting.try_recv();
            event.unwrap_or(Event::Failure)
        })
    }

    pub async fn next(&mut self) -> Event {
        std::future::poll_fn(|context| self.poll_next(context)).await
    }

    pub fn has_next(&self) -> bool {
        !self.events.is_empty()
    }
}

struct Job {
    call: Call,
    received: Instant,
    output: Output,
    events: UnboundedSender<Event>,
}

#[derive(Default)]
struct Queue {
    jobs: VecDeque<Job>,
    /// The last to have worked is woken first, since its instance is the best prepared.
    idle: Vec<Thread>,
    threads: usize,
}

fn lock(queue: &Mutex<Queue>) -> MutexGuard<'_, Queue> {
    queue.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Workers(Arc<Mutex<Queue>>);

impl Workers {
    pub fn new(application: Arc<Application>, count: usize) -> Result<Self> {
        let queue = Arc::new(Mutex::new(Queue { threads: count, ..Queue::default() }));
        for _ in 0..count {
            let (worker, queue, application) = (application.worker()?, queue.clone(), application.clone());
            let thread = thread::Builder::new().name("worker".into()).stack_size(phpc_engine::STACK_SIZE);
            thread.spawn(move || work(worker, &queue, &application))?;
        }
        Ok(Self(queue))
    }

    pub fn start(&self, call: Call) -> Reply {
        let (sender, events) = unbounded_channel();
        let (room, waiting) = mpsc::sync_channel(MAX_WAITING_PIECES);
        let pieces = sender.clone();
        let output = Arc::new(move |bytes| {
            let is_sent = room.send(()).is_ok() && pieces.send(Event::Output(bytes)).is_ok();
            if is_sent { Ok(()) } else { Err(io::Error::from(rustix::io::Errno::PIPE)) }
        });
        let mut queue = lock(&self.0);
        queue.jobs.push_back(Job { call, received: Instant::now(), output, events: sender });
        let idle = queue.idle.pop();
        drop(queue);
        idle.inspect(|thread| thread.unpark());
        Reply { events, waiting }
    }

    pub fn is_busy(&self) -> bool {
        let queue = lock(&self.0);
        queue.idle.len() < queue.threads
    }
}

fn next_job(queue: &Mutex<Queue>) -> Job {
    let this = thread::current();
    loop {
        let mut queue = lock(queue);
        queue.idle.retain(|thread| thread.id() != this.id());
        if let Some(job) = queue.jobs.pop_front() {
            return job;
        }
        queue.idle.push(this.clone());
        drop(queue);
        thread::park();
    }
}

fn work(mut worker: Worker, queue: &Mutex<Queue>, application: &Application) {
    loop {
        let Job { call, received, output, events } = next_job(queue);
        let finish = |outcome: Result<u8>| {
            let outcome = outcome.inspect_err(|error| log::line(format_args!("A request failed: {error:#}")));
            _ = events.send(if outcome.is_ok() { Event::End } else { Event::Failure });
        };
        // A panic has printed its message, and takes the instance and the request with it.
        _ = catch_unwind(AssertUnwindSafe(|| match application.exchange(call, received, output) {
            Ok((exchange, uploads)) => {
                let ready = worker.serve(exchange, |outcome| {
                    drop(uploads);
                    finish(outcome);
                });
                ready.unwrap_or_else(|error| log::line(format_args!("A worker starts afresh: {error:#}")));
            }
            Err(error) => finish(Err(error)),
        }));
    }
}
