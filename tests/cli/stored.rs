//! What earlier versions of phpc wrote still opens. The samples in `tests/stored/` are never made again: a new version
//! of a format gets a new sample.

use std::fs;

use phpc_abi::service::Request;

use super::{Folder, PHPC};

const FOOTER_SIZE: usize = 88;

fn with_sample(name: &str) -> Folder {
    let folder = Folder::with(&[]);
    fs::copy(format!("{}/../tests/stored/{name}", env!("CARGO_MANIFEST_DIR")), folder.path(name)).unwrap();
    folder
}

/// Built for x86-64 from `echo 'Built earlier: ', 1 / 3, "\n";`.
#[test]
fn a_bundle_of_version_1_and_its_module_run() {
    let folder = with_sample("bundle-1.cwasm.gz");
    folder.execute("gzip", &["--decompress", "bundle-1.cwasm.gz"], "").prints("");
    let mut bundle = fs::read(folder.path("bundle-1.cwasm")).unwrap();
    let footer = bundle.len() - FOOTER_SIZE;
    let native_length = u64::from_le_bytes(*bundle[footer + 48..].first_chunk().unwrap()) as usize;
    let run = |name: &str, bytes: &[u8]| {
        fs::write(folder.path(name), bytes).unwrap();
        folder.execute(PHPC, &["run", "--no-optimize", "-d", "precision=3", name], "")
    };
    run("portable.wasm", &bundle[native_length..footer]).prints("Built earlier: 0.333\n");
    if cfg!(target_arch = "x86_64") {
        run("same.cwasm", &bundle).prints("Built earlier: 0.333\n");
        // As if another wasmtime had made the native code.
        bundle[..native_length].fill(0);
        let checksum = blake3::hash(&bundle[..footer]);
        bundle[footer..][..32].copy_from_slice(checksum.as_bytes());
        run("foreign.cwasm", &bundle).prints("Built earlier: 0.333\n");
    }
    bundle[footer + 64] = u8::MAX;
    run("later.cwasm", &bundle).refuses("built by a later version of phpc");
}

/// A module with each kind of record, cut down to its custom sections, since only those are read.
#[test]
fn sources_of_version_1_are_built_again() {
    with_sample("sources-1.wasm").phpc("run --no-optimize sources-1.wasm").prints("42 and a note\n");
}

#[test]
fn a_manifest_of_version_1_is_valid() {
    let manifest = include_str!("../stored/manifest-1.json");
    let files =
        [("phpc.json", manifest), ("main.php", ""), ("public/index.php", ""), ("lib/a.php", ""), ("note.txt", "")];
    Folder::with(&files).phpc("validate-manifest").prints("./phpc.json is valid; the program starts with ./main.php\n");
}

/// Built modules ask for services by these numbers.
#[test]
fn requests_keep_their_numbers() {
    let now: Vec<_> = (0..).map_while(Request::from_number).map(|request| format!("{request:?}")).collect();
    let released: Vec<_> = include_str!("../stored/requests.txt").lines().collect();
    assert_eq!(now[..released.len()], released, "a new request goes after all others");
}
