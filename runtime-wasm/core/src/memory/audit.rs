//! `phpc.leak_check=1`: an audit of reference counts, which ends the program with a report if one was wrong.
//!
//! The memory of values comes from arenas where nothing is reused. A freed block is filled with a pattern, so a count
//! that is dropped once too often shows as damage to that. A count that is never dropped leaves a block that no word
//! of memory points to once the program's variables are gone.

use std::arch::wasm32::{memory_grow, memory_size};
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::ptr::NonNull;

use crate::call::stack;
use crate::prelude::*;
use crate::{collector, diagnostics, ini, lifecycle, object, os, output, scope};

const PAGE: usize = 1 << 16;
const ARENA: usize = 16 << 20;
const PATTERN: u8 = 0x5d;
/// `EX_SOFTWARE`.
const FAILURE_STATUS: i32 = 70;

ini_settings! {
    static LEAK_CHECK = "phpc.leak_check", "0", access = ini::access::SYSTEM, on_change = start;
}

/// How the allocator reaches the audit, without linking it into every program.
pub(super) struct Hooks {
    pub allocate: fn(usize) -> NonNull<u8>,
    /// Gives whether the block was the audit's.
    pub free: fn(NonNull<u8>, usize) -> bool,
}

pub(super) static HOOKS: Global<Cell<Option<&'static Hooks>>> = Global::new(Cell::new(None));
/// The part of each arena that has been handed out, and its end.
static ARENAS: Global<RefCell<Vec<(Range<usize>, usize)>>> = Global::new(RefCell::new(Vec::new()));

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unreached,
    Reached,
    Freed,
}

#[repr(C, align(8))]
struct Block {
    /// The block's address inverted, by which a header is told from data.
    seal: usize,
    size: usize,
    state: Cell<State>,
    is_reference: Cell<bool>,
}

impl Block {
    fn at(address: usize) -> &'static Self {
        // SAFETY: callers pass aligned addresses in an arena, and read only the seal unless that is right.
        unsafe { &*(address as *const Self) }
    }

    /// The block that an address points into.
    fn around(address: usize) -> Option<&'static Self> {
        let arenas = ARENAS.borrow();
        let (used, _) = arenas.iter().find(|(used, _)| used.contains(&address))?;
        let header = (used.start..=address & !7).rev().step_by(8).find(|&header| Self::at(header).seal == !header)?;
        Some(Self::at(header)).filter(|block| block.contents().contains(&address))
    }

    fn contents(&self) -> Range<usize> {
        let start = !self.seal + size_of::<Self>();
        start..start + self.size
    }

    fn bytes(&self) -> &[u8] {
        // SAFETY: the contents follow the header.
        unsafe { std::slice::from_raw_parts(self.contents().start as *const u8, self.size) }
    }
}

fn start(_: &mut Ctx, setting: &Str) -> Result<bool> {
    if ini::parse_flag(setting) && HOOKS.replace(Some(&Hooks { allocate, free })).is_none() {
        ARENAS.borrow_mut().reserve(usize::MAX / ARENA + 1);
        super::SMALL_LIMIT.set(0);
        lifecycle::on_cleanup(Box::new(|_| {
            // The other tasks come first, since they close what they hold.
            lifecycle::on_cleanup(Box::new(finish));
            Ok(())
        }));
    }
    Ok(true)
}

fn allocate(size: usize) -> NonNull<u8> {
    let (needed, mut arenas) = (size_of::<Block>() + size, ARENAS.take());
    if arenas.last().is_none_or(|(used, end)| end - used.end < needed) {
        let pages = needed.max(ARENA).div_ceil(PAGE);
        let start = memory_grow(0, pages).checked_mul(PAGE).unwrap_or_else(|| super::exhausted(size as u64));
        arenas.push((start..start, start + pages * PAGE));
    }
    let last = arenas.len() - 1;
    let address = arenas[last].0.end;
    arenas[last].0.end += needed;
    std::mem::forget(ARENAS.replace(arenas));
    // SAFETY: the arena has room, and is not at address zero.
    unsafe {
        let header = NonNull::new_unchecked(address as *mut Block);
        header.write(Block {
            seal: !address,
            size,
            state: Cell::new(State::Unreached),
            is_reference: Cell::new(false),
        });
        header.add(1).cast()
    }
}

fn free(contents: NonNull<u8>, size: usize) -> bool {
    let block = ARENAS.try_borrow().ok().and_then(|_| Block::around(contents.as_ptr() as usize));
    if block.is_some_and(|block| block.state.replace(State::Freed) == State::Freed || block.size != size) {
        fail(&text!("phpc: leak check: a block of {} bytes was freed twice\n", size));
    }
    // SAFETY: the block is the caller's to free. Other memory is cleared so that it points to nothing.
    unsafe { contents.write_bytes(if block.is_some() { PATTERN } else { 0 }, size) };
    block.is_some()
}

fn fail(report: &[u8]) -> ! {
    output::write_stderr(report);
    os::exit(FAILURE_STATUS)
}

fn all_blocks() -> impl Iterator<Item = &'static Block> {
    ARENAS.borrow().clone().into_iter().flat_map(|(used, _)| {
        std::iter::successors(Some(Block::at(used.start)), move |block| {
            Some(block.contents().end).filter(|&next| next < used.end).map(Block::at)
        })
    })
}

/// Marks all that the words in the range lead to.
fn reach_from(range: Range<usize>) {
    let mut pending = vec![range];
    while let Some(range) = pending.pop() {
        // SAFETY: the range is within the module's memory.
        let words =
            range.step_by(size_of::<usize>()).map(|address| unsafe { (address as *const usize).read_volatile() });
        for block in words.filter_map(Block::around).filter(|block| block.state.get() == State::Unreached) {
            block.state.set(State::Reached);
            let links = if block.is_reference.get() { phpc_abi::layout::reference::VALUE as usize } else { 0 };
            pending.push(block.contents().start + links..block.contents().end);
        }
    }
}

fn finish(ctx: &mut Ctx) -> Result<()> {
    // A fatal error unwinds nothing, so it leaves values in the frames.
    if diagnostics::last().is_some_and(|last| last.level & level::FATAL != 0 && !last.message.starts_with(b"Uncaught"))
    {
        return Ok(());
    }
    object::skip_all_destructors();
    let names: Vec<Key> = scope::globals().to_array().keys().collect();
    names.into_iter().for_each(|name| scope::globals().unset(&name.to_str()));
    object::run_destructors(ctx)?;
    collector::collect(ctx)?;

    Ref::for_each_live(|reference| {
        Block::around(reference.address()).into_iter().for_each(|block| block.is_reference.set(true))
    });
    let mut skipped: Vec<_> = ARENAS.borrow().iter().map(|(used, end)| used.start..*end).collect();
    skipped.extend([stack::extent(), object::table_extent(), Ref::list_extent(), memory_size(0) * PAGE..0]);
    skipped.sort_by_key(|range| range.start);
    skipped.into_iter().fold(os::SHADOW_STACK_SIZE as usize, |start, range| {
        reach_from(start..range.start);
        range.end.max(start)
    });

    let faults: Vec<&Block> = all_blocks().filter(|block| is_faulty(block)).collect();
    if !faults.is_empty() {
        let mut report = text!("phpc: leak check: {} blocks were leaked or used after they were freed\n", faults.len());
        faults.iter().take(20).for_each(|block| report.append(text!("  {}\n", describe(block))));
        fail(&report);
    }
    Ok(())
}

fn is_faulty(block: &Block) -> bool {
    match block.state.get() {
        State::Freed => block.bytes().iter().any(|&byte| byte != PATTERN),
        state => state == State::Unreached,
    }
}

fn describe(block: &Block) -> Str {
    let mut objects = (1..object::id_limit()).filter_map(object::by_id);
    if block.state.get() == State::Freed {
        text!("{} bytes changed after they were freed", block.size)
    } else if let Some(object) = objects.find(|object| object.as_ptr() as usize == block.contents().start) {
        text!("object({})#{}", object.class().display_name(), object.id())
    } else if block.is_reference.get() {
        literal!("a reference")
    } else {
        let legible: Str =
            block.bytes().iter().skip(16).take(40).copied().take_while(|byte| matches!(byte, b' '..=b'~')).collect();
        text!("{} bytes of a string or an array {}", block.size, legible)
    }
}
