//! `phpc.leak_check=1`: an audit of reference counts, which ends the program with a report if one was wrong.
//!
//! A freed value is filled with a pattern and kept out of use for a long while, so a count that is dropped once too
//! often shows as damage to that. A count that is never dropped leaves a block that no word of memory points to once
//! the program's variables are gone. A fatal error abandons the values in the frames, so after one there is no search
//! for leaks unless the setting is `always`.

use std::alloc::{GlobalAlloc, System};
use std::arch::wasm32::memory_size;
use std::cell::Cell;
use std::ops::Range;
use std::ptr::NonNull;

use super::{PAGE, from_system, layout};
use crate::call::stack;
use crate::prelude::*;
use crate::{collector, diagnostics, ini, lifecycle, object, os, output, scope};

const PATTERN: u8 = 0x5d;
/// How many freed bytes are kept out of use.
const QUARANTINE: usize = 32 << 20;
/// `EX_SOFTWARE`.
const FAILURE_STATUS: i32 = 70;
const MOST_DESCRIBED: usize = 20;

ini_settings! {
    static LEAK_CHECK = "phpc.leak_check", "0", access = ini::access::SYSTEM, on_change = start;
}

/// How the allocator reaches the audit, without linking it into every program.
pub(super) struct Hooks {
    pub allocate: fn(usize) -> NonNull<u8>,
    /// Gives whether the block was the audit's.
    pub free: fn(NonNull<u8>, usize) -> bool,
}

pub(super) static HOOKS: Installed<&'static Hooks> = Installed::nothing();
static LIVE: Global<List> = Global::new(List::new());
static FREED: Global<List> = Global::new(List::new());

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unreached,
    Reached,
    Freed,
}

type Link = Cell<Option<&'static Block>>;

/// The header before a value's memory.
#[repr(C, align(8))]
struct Block {
    older: Link,
    newer: Link,
    size: usize,
    state: Cell<State>,
    is_reference: Cell<bool>,
    /// The header's address inverted, by which it is told from other memory.
    seal: usize,
}

impl Block {
    fn before(contents: usize) -> Option<&'static Self> {
        let header = (contents - size_of::<Self>()) as *const Self;
        // SAFETY: all memory below a block can be read, and where the seal is right there is a header.
        unsafe { ((&raw const (*header).seal).read_volatile() == !(header as usize)).then(|| &*header) }
    }

    fn extent(&self) -> Range<usize> {
        !self.seal..self.contents().end
    }

    fn contents(&self) -> Range<usize> {
        let start = !self.seal + size_of::<Self>();
        start..start + self.size
    }

    fn bytes(&self) -> &[u8] {
        // SAFETY: the contents follow the header.
        unsafe { std::slice::from_raw_parts(self.contents().start as *const u8, self.size) }
    }

    fn check_untouched(&self) {
        if self.bytes().as_chunks().0.iter().any(|&word| u64::from_le_bytes(word) != u64::from_le_bytes([PATTERN; 8])) {
            fail(&text!("a value of {} bytes was changed or released after it was freed", self.size));
        }
    }
}

struct List {
    oldest: Link,
    newest: Link,
    bytes: Cell<usize>,
}

impl List {
    const fn new() -> Self {
        Self { oldest: Cell::new(None), newest: Cell::new(None), bytes: Cell::new(0) }
    }

    fn push(&self, block: &'static Block) {
        block.newer.set(None);
        block.older.set(self.newest.replace(Some(block)));
        block.older.get().map_or(&self.oldest, |older| &older.newer).set(Some(block));
        self.bytes.update(|bytes| bytes + block.extent().len());
    }

    fn remove(&self, block: &Block) {
        block.older.get().map_or(&self.oldest, |older| &older.newer).set(block.newer.get());
        block.newer.get().map_or(&self.newest, |newer| &newer.older).set(block.older.get());
        self.bytes.update(|bytes| bytes - block.extent().len());
    }

    fn iter(&self) -> impl Iterator<Item = &'static Block> {
        std::iter::successors(self.oldest.get(), |block| block.newer.get())
    }
}

fn is_always(setting: &Str) -> bool {
    setting == "always"
}

fn start(_: &mut Ctx, setting: &Str) -> Result<bool> {
    if (ini::parse_flag(setting) || is_always(setting)) && HOOKS.replace(Some(&Hooks { allocate, free })).is_none() {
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
    let header = from_system(size_of::<Block>() + size).cast::<Block>();
    // SAFETY: the memory is new and large enough, and is given back only once the block is on no list.
    unsafe {
        header.write(Block {
            older: Cell::new(None),
            newer: Cell::new(None),
            size,
            state: Cell::new(State::Unreached),
            is_reference: Cell::new(false),
            seal: !(header.as_ptr() as usize),
        });
        LIVE.push(header.as_ref());
        header.add(1).cast()
    }
}

fn free(contents: NonNull<u8>, size: usize) -> bool {
    let block = Block::before(contents.as_ptr() as usize);
    if block.is_some_and(|block| block.state.replace(State::Freed) == State::Freed || block.size != size) {
        fail(&text!("a value of {} bytes was freed twice", size));
    }
    // SAFETY: the memory is the caller's to free. What is not a value's is cleared so that it points to nothing.
    unsafe { contents.write_bytes(if block.is_some() { PATTERN } else { 0 }, size) };
    let Some(block) = block else { return false };
    LIVE.remove(block);
    FREED.push(block);
    while let Some(oldest) = FREED.oldest.get().filter(|_| FREED.bytes.get() > QUARANTINE) {
        oldest.check_untouched();
        FREED.remove(oldest);
        let (start, length) = (oldest.extent().start as *mut u8, oldest.extent().len());
        // SAFETY: that is the memory from `allocate`, and nothing links to the block any more.
        unsafe {
            start.write_bytes(0, length);
            System.dealloc(start, layout(length));
        }
    }
    true
}

fn fail(report: &[u8]) -> ! {
    output::write_stderr(b"phpc: leak check: ");
    output::write_stderr(report);
    output::write_stderr(b"\n");
    os::exit(FAILURE_STATUS)
}

/// Marks all that the words in the range lead to. `blocks` are in the order of their addresses.
fn reach_from(range: Range<usize>, blocks: &[&Block]) {
    let around = |address: usize| {
        let block = blocks.get(blocks.partition_point(|block| block.contents().end <= address))?;
        block.contents().contains(&address).then_some(block)
    };
    let mut pending = vec![range];
    while let Some(range) = pending.pop() {
        // SAFETY: the range is within the module's memory.
        let words =
            range.step_by(size_of::<usize>()).map(|address| unsafe { (address as *const usize).read_volatile() });
        for block in words.filter(|&word| word > PAGE).filter_map(around) {
            if block.state.replace(State::Reached) == State::Unreached {
                // The links between references keep nothing alive.
                let links = if block.is_reference.get() { phpc_abi::layout::reference::VALUE as usize } else { 0 };
                pending.push(block.contents().start + links..block.contents().end);
            }
        }
    }
}

fn find_leaks() -> Vec<&'static Block> {
    Ref::for_each_live(|reference| {
        Block::before(reference.address()).into_iter().for_each(|block| block.is_reference.set(true))
    });
    let mut blocks: Vec<_> = LIVE.iter().collect();
    blocks.sort_unstable_by_key(|block| block.extent().start);
    // These ranges lie in the memory that is searched, but their ends point into no block's contents.
    let mut skipped: Vec<_> = blocks.iter().map(|block| block.extent()).collect();
    skipped.extend([stack::extent(), object::table_extent(), Ref::list_extent(), memory_size(0) * PAGE..usize::MAX]);
    skipped.sort_unstable_by_key(|range| range.start);
    let byte_strings = phpc_abi::layout::global::BYTE_STRINGS as usize;
    reach_from(byte_strings..byte_strings + 256 * size_of::<usize>(), &blocks);
    skipped.iter().fold(os::SHADOW_STACK_SIZE as usize, |start, range| {
        reach_from(start..range.start, &blocks);
        range.end.max(start)
    });
    LIVE.iter().filter(|block| block.state.get() == State::Unreached).collect()
}

fn finish(ctx: &mut Ctx) -> Result<()> {
    FREED.iter().for_each(Block::check_untouched);
    let has_aborted = diagnostics::last()
        .is_some_and(|last| last.level & level::FATAL != 0 && !last.message.starts_with(b"Uncaught"));
    if has_aborted && !is_always(&LEAK_CHECK.text()) {
        return Ok(());
    }
    object::skip_all_destructors();
    let names: Vec<Key> = scope::globals().to_array().keys().collect();
    names.into_iter().for_each(|name| scope::globals().unset(&name.to_str()));
    object::run_destructors(ctx)?;
    collector::collect(ctx)?;
    FREED.iter().for_each(Block::check_untouched);

    let leaks = super::without_limit(find_leaks);
    if !leaks.is_empty() {
        let mut report = text!("blocks leaked: {}", leaks.len());
        leaks.iter().take(MOST_DESCRIBED).for_each(|block| report.append(text!("\n  {}", describe(block))));
        fail(&report);
    }
    Ok(())
}

fn describe(block: &Block) -> Str {
    let mut objects = (1..object::id_limit()).filter_map(object::by_id);
    if let Some(object) = objects.find(|object| object.as_ptr() as usize == block.contents().start) {
        text!("object({})#{}", object.class().display_name(), object.id())
    } else if block.is_reference.get() {
        literal!("a reference")
    } else {
        let text = block.bytes().iter().skip(phpc_abi::layout::string::BYTES as usize).take(40);
        let legible: Str = text.copied().take_while(|byte| matches!(byte, b' '..=b'~')).collect();
        text!("{} bytes of a string or an array {}", block.size, legible)
    }
}
