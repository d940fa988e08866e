//! What `phpc build` writes, as `-o` and `--target` decide.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use phpc_engine::{Effort, Engine};

use crate::{bundle, files, runtime};

const ARCHITECTURES: [&str; 2] = ["x86_64", "aarch64"];
const HTTP_TARGET: &str = "wasi-http";

enum Form {
    Wasm,
    Component,
    /// For a target triple, or else for this very processor.
    Precompiled(Option<String>),
    Executable(Option<String>),
}

pub struct Output {
    path: PathBuf,
    form: Form,
}

fn architecture(triple: Option<&str>) -> &str {
    triple.and_then(|triple| triple.split('-').next()).unwrap_or(ARCH)
}

/// Nothing stands for WebAssembly.
fn native_triple(target: &str) -> Result<Option<String>> {
    let unknown = || {
        anyhow!(
            "unknown target `{target}`: use wasm32, {HTTP_TARGET}, x86_64, aarch64 or a full triple for one of them"
        )
    };
    let triple = match target {
        "wasm32" | "wasm32-wasi" | "wasm32-wasip1" | HTTP_TARGET => return Ok(None),
        _ if ARCHITECTURES.contains(&target) => format!("{target}-unknown-linux-gnu"),
        _ if ARCHITECTURES.contains(&architecture(Some(target))) => target.into(),
        _ => return Err(unknown()),
    };
    Engine::for_target(&triple, Effort::Quick).map_err(|_| unknown())?;
    Ok(Some(triple))
}

impl Output {
    pub fn choose(entry: &Path, path: Option<&Path>, target: Option<&str>) -> Result<Self> {
        let triple = target.map(native_triple).transpose()?.flatten();
        let is_wasm_target = target.is_some() && triple.is_none();
        let default = || {
            Path::new(entry.file_name().unwrap_or_default()).with_extension(if triple.is_some() {
                "cwasm"
            } else {
                "wasm"
            })
        };
        let path = path.map_or_else(default, Path::to_path_buf);
        let name = path.display();
        ensure!(!path.is_dir(), "cannot write {name}: it is a directory");
        if let (Ok(output), Ok(entry)) = (path.canonicalize(), entry.canonicalize()) {
            ensure!(output != entry, "the output would replace the script {name}");
        }
        let form = match path.extension().and_then(|end| end.to_str()) {
            Some("wasm") if triple.is_some() => bail!("native code goes in a .cwasm, not in {name}"),
            Some("cwasm") if is_wasm_target => {
                bail!("the {} target goes in a .wasm, not in {name}", target.unwrap_or_default())
            }
            _ if target == Some(HTTP_TARGET) => Form::Component,
            Some("wasm") => Form::Wasm,
            Some("cwasm") => Form::Precompiled(triple),
            _ if is_wasm_target => Form::Wasm,
            _ if architecture(triple.as_deref()) == ARCH => Form::Executable(triple),
            _ => bail!("an executable can be built only for this machine: name the output {name}.cwasm"),
        };
        Ok(Self { path, form })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether an engine other than `phpc` may run it.
    pub fn is_portable(&self) -> bool {
        matches!(self.form, Form::Wasm | Form::Component)
    }

    pub fn is_component(&self) -> bool {
        matches!(self.form, Form::Component)
    }

    pub fn write(&self, mut wasm: Vec<u8>, optimize: bool) -> Result<()> {
        bundle::stamp(&mut wasm);
        let (launcher, mode, triple) = match &self.form {
            Form::Wasm | Form::Component => return files::write_atomically(&self.path, &[&wasm], files::DATA),
            Form::Precompiled(triple) => (Vec::new(), files::DATA, triple.as_deref()),
            Form::Executable(triple) => {
                let this = std::env::current_exe().context("cannot find this executable")?;
                (files::read(&this)?, files::EXECUTABLE, triple.as_deref())
            }
        };
        let effort = runtime::effort(optimize);
        let engine = triple.map_or_else(|| Engine::new(effort), |triple| Engine::for_target(triple, effort))?;
        let native = engine.precompile(&wasm).context("internal compiler error")?;
        let footer = bundle::footer(&native, &wasm, architecture(triple));
        files::write_atomically(&self.path, &[&launcher, &native, &wasm, &footer], mode)
    }
}
