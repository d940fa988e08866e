//! `phpc run --profile`: the time by function, as a file of folded stacks and as a short table.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Write;
use std::path::Path;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use anyhow::{Context, Result};
use phpc_engine::{Compiler, Engine, Function, Module, Process, Source, Unit};

use crate::files;

const TABLE_ROWS: usize = 20;
/// Stands for code outside any module: compiling, the system, and wasmtime's own functions.
const HOST: &str = "(host)";

/// Runs the process as [`Process::run`] does, and then reports.
pub fn run(process: Process, engine: &Engine, module: &Module, path: &Path) -> Result<u8> {
    // Before the run, so that a bad path does not cost one.
    files::write_atomically(path, &[], files::DATA)?;
    let (modules, recorded) = mpsc::channel();
    modules.send(module.clone()).ok();
    let process = Process { compiler: Box::new(Recorder { compiler: process.compiler, modules }), ..process };
    let (status, samples) = phpc_engine::sample(|| process.run(engine, module)).context("cannot start the profiler")?;

    let modules: Vec<Module> = recorded.try_iter().collect();
    let mut functions: Vec<Function> = modules.iter().flat_map(Module::functions).collect();
    functions.sort_unstable_by_key(|function| function.code.start);
    let mut stacks = BTreeMap::<Vec<&str>, Duration>::new();
    for (addresses, time) in &samples.stacks {
        *stacks.entry(names(&functions, addresses)).or_default() += *time;
    }
    files::write_atomically(path, &[folded(&stacks).as_bytes()], files::DATA)?;
    eprintln!("\n{}phpc: the stacks are in {}", table(&stacks), path.display());
    if samples.is_cut_short {
        eprintln!("phpc: warning: the profile was full before the program ended");
    }
    status
}

/// Keeps hold of each module that the program loads.
struct Recorder {
    compiler: Box<dyn Compiler>,
    modules: Sender<Module>,
}

impl Compiler for Recorder {
    fn compile(&mut self, source: Source<'_>, resumable: bool) -> Result<Unit> {
        self.compiler.compile(source, resumable).inspect(|unit| _ = self.modules.send(unit.module.clone()))
    }

    fn make_resumable(&mut self) -> Result<Option<(Module, Vec<Module>)>> {
        let twins = self.compiler.make_resumable()?;
        for twin in twins.iter().flat_map(|(runtime, units)| units.iter().chain([runtime])) {
            self.modules.send(twin.clone()).ok();
        }
        Ok(twins)
    }

    fn finish(&mut self) {
        self.compiler.finish();
    }
}

/// From the outside in. `functions` are in the order of their code.
fn names<'a>(functions: &'a [Function], addresses: &[usize]) -> Vec<&'a str> {
    let name = |address: &usize| {
        let next = functions.partition_point(|function| function.code.start <= *address);
        functions[..next].last().filter(|function| function.code.contains(address)).map(|function| &*function.name)
    };
    let Some((innermost, callers)) = addresses.split_first() else { return Vec::new() };
    callers.iter().rev().filter_map(name).chain([name(innermost).unwrap_or(HOST)]).collect()
}

/// A line for each stack: its names between semicolons, and then microseconds.
fn folded(stacks: &BTreeMap<Vec<&str>, Duration>) -> String {
    let mut text = String::new();
    for (stack, time) in stacks {
        let names: Vec<String> = stack.iter().map(|name| name.replace([';', '\n', '\r', '\0'], " ")).collect();
        _ = writeln!(text, "{} {}", names.join(";"), time.as_micros());
    }
    text
}

fn table(stacks: &BTreeMap<Vec<&str>, Duration>) -> String {
    let mut times = HashMap::<&str, [Duration; 2]>::new();
    for (stack, &time) in stacks {
        for name in stack.iter().collect::<HashSet<_>>() {
            let [own, total] = times.entry(name).or_default();
            *total += time;
            *own += if stack.last() == Some(name) { time } else { Duration::ZERO };
        }
    }
    let mut rows: Vec<_> = times.into_iter().collect();
    rows.sort_unstable_by_key(|&(name, times)| (std::cmp::Reverse(times), name));
    let mut text = format!("{:>10} {:>10}  function\n", "own ms", "total ms");
    for (name, [own, total]) in rows.into_iter().take(TABLE_ROWS) {
        _ = writeln!(
            text,
            "{:>10} {:>10}  {:.120}",
            own.as_millis(),
            total.as_millis(),
            name.replace(char::is_control, " ")
        );
    }
    text
}
