//! The `gc_*` and `memory_*` functions.

use phpc_core::prelude::*;
use phpc_core::{collector, memory, os};

#[php_function("gc_collect_cycles(): int")]
fn gc_collect_cycles(ctx: &mut Ctx) -> Result<u32> {
    collector::collect(ctx)
}

#[php_function("gc_enabled(): bool")]
fn gc_enabled() -> bool {
    collector::ENABLED.flag()
}

#[php_function("gc_enable(): void")]
fn gc_enable(ctx: &mut Ctx) -> Result<()> {
    collector::ENABLED.set(ctx, literal!("1")).map(drop)
}

#[php_function("gc_disable(): void")]
fn gc_disable(ctx: &mut Ctx) -> Result<()> {
    collector::ENABLED.set(ctx, literal!("0")).map(drop)
}

/// The collector has no buffer of roots, so the figures of PHP's are those of an empty one.
#[php_function("gc_status(): array")]
fn gc_status() -> Array {
    let (statistics, seconds) = (collector::statistics(), |nanoseconds: u64| Value::Float(nanoseconds as f64 / 1e9));
    let fields = [
        ("running", statistics.is_running.into()),
        ("protected", false.into()),
        ("full", false.into()),
        ("runs", statistics.runs.into()),
        ("collected", statistics.collected.into()),
        ("threshold", (collector::CANDIDATES + 1).into()),
        ("buffer_size", 16_384.into()),
        ("roots", 0.into()),
        ("application_time", seconds(os::monotonic())),
        ("collector_time", seconds(statistics.nanoseconds)),
        ("destructor_time", seconds(0)),
        ("free_time", seconds(0)),
    ];
    fields.into_iter().map(|(name, value)| (Key::from(name), value)).collect()
}

/// WebAssembly's memory cannot shrink, so there is never any to give back.
#[php_function("gc_mem_caches(): int")]
fn gc_mem_caches() -> usize {
    0
}

#[php_function("memory_get_usage(bool $real_usage = false): int", extension = "standard")]
fn memory_get_usage(is_real: bool) -> usize {
    if is_real { memory::in_segments(memory::usage()) } else { memory::usage() }
}

#[php_function("memory_get_peak_usage(bool $real_usage = false): int", extension = "standard")]
fn memory_get_peak_usage(is_real: bool) -> usize {
    if is_real { memory::in_segments(memory::peak_usage()) } else { memory::peak_usage() }
}

#[php_function("memory_reset_peak_usage(): void", extension = "standard")]
fn memory_reset_peak_usage() {
    memory::reset_peak_usage();
}
