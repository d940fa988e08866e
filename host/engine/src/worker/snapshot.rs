//! A copy of an instance's memory, and a quick way back to it.
//!
//! The copy is a file in memory, which is mapped copy-on-write in the memory's place. So the pages that differ from it
//! are those that the kernel has copied, and `/proc/self/pagemap` tells which. Discarding them would cost a fault for
//! each in the next request, which mostly writes to the same ones, so their contents are copied back instead.

use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::ptr::null_mut;
use std::sync::Once;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::mm::{self, Advice, MapFlags, ProtFlags};
use rustix::param::page_size;

/// Copied pages are discarded after this much has been copied back, so that one large request does not slow the rest.
const COPY_BUDGET: usize = 512 << 20;
/// The file keeps each page that was ever touched, so a request that wrote this much is the snapshot's last.
const MAX_WRITTEN: usize = 48 << 20;

const PRESENT: u64 = 1 << 63;
const SWAPPED: u64 = 1 << 62;
const OF_FILE: u64 = 1 << 61;

pub(super) struct Snapshot {
    file: File,
    page_map: File,
    /// The file's contents, read-only.
    view: View,
    /// Where the memory has pages of its own.
    written: Vec<Pages>,
    /// This thread's count of page faults when those were found. Without a fault, no page can join them.
    faults: Option<i64>,
    copied: usize,
}

struct Pages {
    range: Range<usize>,
    /// Whether the file has only zeros there. Not reading those leaves more of the processor's cache to the program.
    is_blank: bool,
}

struct View {
    address: usize,
    length: usize,
}

impl View {
    fn of(file: &File, length: usize) -> io::Result<Self> {
        // SAFETY: the kernel chooses a free place.
        let start = unsafe { mm::mmap(null_mut(), length, ProtFlags::READ, MapFlags::SHARED, file, 0) }?;
        Ok(Self { address: start.expose_provenance(), length })
    }

    fn bytes(&self) -> &[u8] {
        // SAFETY: it is mapped until it is dropped, and the file is written only under `&mut Snapshot`.
        unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(self.address), self.length) }
    }
}

impl Drop for View {
    fn drop(&mut self) {
        // SAFETY: the mapping is ours, and nothing borrows it.
        _ = unsafe { mm::munmap(std::ptr::with_exposed_provenance_mut(self.address), self.length) };
    }
}

fn faults_of_this_thread() -> io::Result<i64> {
    let mut usage = MaybeUninit::<libc::rusage>::uninit();
    // SAFETY: on success it has filled the struct.
    let usage = unsafe {
        crate::checked(libc::getrusage(libc::RUSAGE_THREAD, usage.as_mut_ptr()))?;
        usage.assume_init()
    };
    Ok(usage.ru_minflt + usage.ru_majflt)
}

/// Some containers have none.
pub(super) fn open_page_map() -> Option<File> {
    static WARNING: Once = Once::new();
    let path = "/proc/self/pagemap";
    let warn = |error: &io::Error| {
        WARNING.call_once(|| eprintln!("phpc: warning: requests will be slow, since {path} cannot be read: {error}"));
    };
    File::open(path).inspect_err(warn).ok()
}

impl Snapshot {
    /// Takes a memory in which nothing has run. [`Snapshot::save`] must follow.
    pub fn new(memory: &[u8], page_map: File) -> io::Result<Self> {
        let file = File::from(memfd_create("phpc snapshot", MemfdFlags::CLOEXEC)?);
        file.set_len(memory.len() as u64)?;
        // Below lies the runtime's stack, which is still blank.
        let data = phpc_abi::service::SHADOW_STACK_SIZE as usize;
        file.write_all_at(memory.get(data..).unwrap_or_default(), data as u64)?;
        Ok(Self { view: View::of(&file, memory.len())?, file, page_map, written: Vec::new(), faults: None, copied: 0 })
    }

    fn find_written(&mut self, memory: &[u8]) -> io::Result<()> {
        let page = page_size();
        let mut entries = vec![0; memory.len() / page * size_of::<u64>()];
        self.page_map.read_exact_at(&mut entries, (memory.as_ptr().addr() / page * size_of::<u64>()) as u64)?;
        self.written.clear();
        // The timer's thread writes to this one.
        self.written.push(Pages { range: 0..page, is_blank: false });
        for (index, entry) in entries.as_chunks().0.iter().enumerate().skip(1) {
            let entry = u64::from_ne_bytes(*entry);
            if entry & (PRESENT | SWAPPED) != 0 && entry & OF_FILE == 0 {
                let range = index * page..(index + 1) * page;
                let saved = self.view.bytes().get(range.clone());
                let is_blank = saved.is_some_and(|saved| saved.as_chunks().0.iter().all(|&chunk| chunk == [0; 64]));
                match self.written.last_mut() {
                    Some(last) if last.range.end == range.start && last.is_blank == is_blank => last.range.end += page,
                    _ => self.written.push(Pages { range, is_blank }),
                }
            }
        }
        Ok(())
    }

    /// Makes the memory as it is now the state to come back to.
    pub fn save(&mut self, memory: &mut [u8]) -> io::Result<()> {
        self.file.set_len(memory.len() as u64)?;
        self.find_written(memory)?;
        for Pages { range, .. } in &self.written {
            self.file.write_all_at(&memory[range.clone()], range.start as u64)?;
        }
        self.view = View::of(&self.file, memory.len())?;
        self.map_over(memory)
    }

    fn map_over(&mut self, memory: &mut [u8]) -> io::Result<()> {
        (self.faults, self.copied) = (None, 0);
        let (start, access) = (memory.as_mut_ptr().cast(), ProtFlags::READ | ProtFlags::WRITE);
        // SAFETY: the range is borrowed for writing, and stays readable and writable. The engine unmaps it with the rest.
        unsafe {
            mm::mmap(start, memory.len(), access, MapFlags::PRIVATE | MapFlags::FIXED, &self.file, 0)?;
            // The kernel would otherwise be free to copy pages without a fault. It fails if there are no huge pages.
            _ = mm::madvise(start, memory.len(), Advice::LinuxNoHugepage);
        }
        Ok(())
    }

    /// Gives whether it could be done. Past its first page, only this thread may have written to the memory.
    pub fn restore(&mut self, memory: &mut [u8]) -> io::Result<bool> {
        if memory.len() != self.view.length {
            return Ok(false);
        }
        if self.faults != Some(faults_of_this_thread()?) {
            self.find_written(memory)?;
        }
        let size: usize = self.written.iter().map(|pages| pages.range.len()).sum();
        self.copied += size;
        if size > MAX_WRITTEN {
            return Ok(false);
        }
        if self.copied > COPY_BUDGET {
            return self.map_over(memory).map(|()| true);
        }
        for Pages { range, is_blank } in &self.written {
            match is_blank {
                true => memory[range.clone()].fill(0),
                false => memory[range.clone()].copy_from_slice(&self.view.bytes()[range.clone()]),
            }
        }
        self.faults = Some(faults_of_this_thread()?);
        Ok(true)
    }
}
