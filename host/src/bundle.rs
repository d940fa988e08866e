//! The forms that a built program takes.
//!
//! A `.wasm` ends with a section that names the runtime's interface. A *bundle* is native code, then that `.wasm`, then
//! a footer. A `.cwasm` is a bundle, and an executable is `phpc` followed by one. The native code comes first so that
//! it can be mapped; the `.wasm` is there for a `phpc` whose wasmtime refuses it.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use phpc_engine::{Engine, Module};

use crate::cache::{self, Key};
use crate::runtime;

/// Every version of the footer ends with its number and then this.
const MAGIC: &[u8; 16] = b"phpc native code";
const VERSION: u64 = 1;
/// A bundle larger than this is hashed the first time that it runs, and not again while the file stays the same.
const ALWAYS_CHECKED: u64 = 1 << 20;

/// An empty custom section. Just before the interface's, it makes an executable a server.
const SERVER_SECTION: &[u8] = b"\0\x0c\x0bphpc.server";
/// The length of [`interface_section`], which would have to hash the builtins to tell it.
const INTERFACE_SECTION_SIZE: u64 = 49;

fn interface_section() -> Vec<u8> {
    let name = b"phpc.interface";
    [&[0, (1 + name.len() + runtime::INTERFACE.len()) as u8, name.len() as u8], &name[..], &*runtime::INTERFACE]
        .concat()
}

/// Marks a linked module with the interface of its runtime.
pub fn stamp(wasm: &mut Vec<u8>) {
    wasm.extend(interface_section());
}

/// Comes just before [`stamp`].
pub fn mark_as_server(wasm: &mut Vec<u8>) {
    wasm.extend(SERVER_SECTION);
}

/// Whether this compiler's code can be linked into the module that ends with these bytes.
pub fn has_our_interface(wasm: &[u8]) -> bool {
    wasm.ends_with(&interface_section())
}

/// Validates a `.wasm` and compiles it, or finds it in the cache.
pub fn load_wasm(engine: &Engine, wasm: &[u8]) -> Result<Module> {
    Key::new("modules", &[wasm, &engine.identity().to_le_bytes()]).open_large(
        // SAFETY: the cache holds what the closure below made, and entries are replaced, never written to.
        |file| unsafe { engine.map(file) },
        || {
            wasmparser::validate(wasm)
                .map_err(|error| anyhow!("truncated or not valid WebAssembly, at byte {}", error.offset()))?;
            engine.precompile(wasm)
        },
    )
}

struct Footer {
    native_length: u64,
    wasm_length: u64,
    architecture: String,
    checksum: [u8; 32],
}

impl Footer {
    const SIZE: usize = 88;

    fn encode(&self) -> Vec<u8> {
        let [native, wasm, version] = [self.native_length, self.wasm_length, VERSION].map(u64::to_le_bytes);
        [&self.checksum[..], format!("{:16}", self.architecture).as_bytes(), &native, &wasm, &version, MAGIC].concat()
    }

    fn decode(bytes: &[u8; Self::SIZE]) -> Result<Option<Self>> {
        if !bytes.ends_with(MAGIC) {
            return Ok(None);
        }
        let [native_length, wasm_length, version] = [6, 7, 8].map(|word| u64::from_le_bytes(bytes.as_chunks().0[word]));
        ensure!(version == VERSION, "built by a later version of phpc");
        let architecture = String::from_utf8_lossy(&bytes[32..48]).trim_end().to_owned();
        Ok(Some(Self { native_length, wasm_length, architecture, checksum: bytes.as_chunks().0[0] }))
    }
}

/// What follows the native code and the `.wasm` in a bundle.
pub fn footer(native: &[u8], wasm: &[u8], architecture: &str) -> Vec<u8> {
    Footer {
        native_length: native.len() as u64,
        wasm_length: wasm.len() as u64,
        architecture: architecture.into(),
        checksum: blake3::Hasher::new().update(native).update(wasm).finalize().into(),
    }
    .encode()
}

pub struct Bundle {
    file: File,
    start: u64,
    footer: Footer,
}

impl Bundle {
    /// The bundle that a file ends with, if it does.
    pub fn find(file: File) -> Result<Option<Self>> {
        let Some(end) = file.metadata()?.len().checked_sub(Footer::SIZE as u64) else { return Ok(None) };
        let mut bytes = [0; Footer::SIZE];
        file.read_exact_at(&mut bytes, end)?;
        let Some(footer) = Footer::decode(&bytes)? else { return Ok(None) };
        let start = end.checked_sub(footer.native_length.saturating_add(footer.wasm_length));
        Ok(Some(Self { file, start: start.context("damaged: part of it is missing")?, footer }))
    }

    pub fn in_this_executable() -> Result<Option<Self>> {
        let path = std::env::current_exe().context("cannot find this executable")?;
        File::open(&path).map_err(Into::into).and_then(Self::find).with_context(|| path.display().to_string())
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::find(File::open(path)?)?.context("truncated, or not built by phpc")
    }

    fn read(&self, offset: u64, length: u64) -> Result<Vec<u8>> {
        let mut bytes = vec![0; length as usize];
        self.file.read_exact_at(&mut bytes, self.start + offset)?;
        Ok(bytes)
    }

    fn length(&self) -> u64 {
        self.footer.native_length + self.footer.wasm_length
    }

    pub fn wasm(&self) -> Result<Vec<u8>> {
        self.read(self.footer.native_length, self.footer.wasm_length)
    }

    pub fn has_our_interface(&self) -> bool {
        let length = self.footer.wasm_length.min(INTERFACE_SECTION_SIZE);
        self.read(self.length() - length, length).is_ok_and(|end| has_our_interface(&end))
    }

    pub fn is_server(&self) -> bool {
        let length = SERVER_SECTION.len() as u64;
        let start = self.length().saturating_sub(length + INTERFACE_SECTION_SIZE);
        self.read(start, length).is_ok_and(|section| section == SERVER_SECTION)
    }

    fn verify(&self) -> Result<()> {
        let check = || {
            ensure!(
                blake3::hash(&self.read(0, self.length())?) == self.footer.checksum,
                "damaged: its checksum is wrong"
            );
            Ok(())
        };
        if self.length() <= ALWAYS_CHECKED { check() } else { cache::check_once(&self.file, check) }
    }

    pub fn load(&self, engine: &Engine) -> Result<Module> {
        let (theirs, ours) = (&self.footer.architecture, std::env::consts::ARCH);
        if theirs != ours {
            bail!("built for {theirs}, but this processor is {ours}");
        }
        self.verify()?;
        // SAFETY: the checksum shows that the code is as it was built. To run it is to trust it, as with any executable.
        let loaded = unsafe {
            match self.start {
                0 => engine.map(self.file.try_clone()?),
                _ => engine.load(&self.read(0, self.footer.native_length)?),
            }
        };
        // It was made by another wasmtime, or for features that this processor lacks.
        loaded.or_else(|_| load_wasm(engine, &self.wasm()?))
    }
}
