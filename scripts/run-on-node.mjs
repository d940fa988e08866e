// Runs a built module on Node's WASI, with no folder granted. It needs a Node with Wasm GC.
//
//     node scripts/run-on-node.mjs app.wasm [ARGUMENT]...
import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args });
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), wasi.getImportObject());
process.exitCode = wasi.start(instance);
