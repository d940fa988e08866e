//! Builds the runtime for wasm32, to be embedded, and names the versions that the cache is keyed on.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the package is in a workspace");
    let abi = fingerprint(root, &["runtime-wasm/abi/src"]);
    let linker = abi ^ fingerprint(root, &["codegen-wasm/link/src"]);
    let compiler =
        linker ^ fingerprint(root, &["frontend/src", "frontend/tokens/src", "codegen-wasm/src", "Cargo.lock"]);
    println!("cargo::rustc-env=PHPC_ABI_VERSION={abi:x}");
    println!("cargo::rustc-env=PHPC_LINKER_VERSION={linker:x}");
    println!("cargo::rustc-env=PHPC_COMPILER_VERSION={compiler:x}");

    if env::var_os("CARGO_FEATURE_EXTERNAL_RUNTIME").is_none() {
        let runtime = build_runtime(root);
        let mut hasher = DefaultHasher::new();
        hash_tree(&runtime, &mut hasher);
        println!("cargo::rustc-env=PHPC_RUNTIME_PATH={}", runtime.display());
        println!("cargo::rustc-env=PHPC_RUNTIME_VERSION={:x}", hasher.finish());
    }
}

fn fingerprint(root: &Path, paths: &[&str]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for path in paths {
        println!("cargo::rerun-if-changed=../{path}");
        hash_tree(&root.join(path), &mut hasher);
    }
    hasher.finish()
}

fn entries(directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> = entries.unwrap_or_else(|error| panic!("{}: {error}", directory.display()));
    entries.sort();
    entries
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) {
    if path.is_dir() {
        entries(path).iter().for_each(|entry| hash_tree(entry, hasher));
    } else {
        fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())).hash(hasher);
    }
}

fn build_runtime(root: &Path) -> PathBuf {
    for entry in entries(&root.join("runtime-wasm")).iter().filter(|entry| !entry.ends_with("target")) {
        println!("cargo::rerun-if-changed={}", entry.display());
    }
    println!("cargo::rerun-if-changed=../frontend/tokens");
    // Beside the profiles, so that every build of the host shares it, whatever its own target and profile.
    println!("cargo::rerun-if-env-changed=PHPC_RUNTIME_TARGET_DIR");
    // `cargo install --git` marks its checkout, in which nothing would ever delete the files.
    let builds = env::var_os("OUT_DIR").filter(|_| root.join(".cargo-ok").exists());
    let builds = builds.map_or_else(|| root.join("target"), PathBuf::from);
    let target = env::var_os("PHPC_RUNTIME_TARGET_DIR").map_or_else(|| builds.join("runtime"), PathBuf::from);

    let mut command = Command::new(root.join("scripts/runtime-cargo"));
    command.args(["build", "--release", "--package", "phpc-runtime", "--target-dir"]).arg(&target);
    // These are meant for the host's build.
    for name in ["CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER", "CARGO_BUILD_TARGET"] {
        command.env_remove(name);
    }
    let status = command.stdout(Stdio::from(std::io::stderr())).status().expect("cannot start scripts/runtime-cargo");
    if !status.success() {
        std::process::exit(1);
    }
    target.join("wasm32-unknown-unknown/release/phpc_runtime.wasm")
}
