import { File, OpenFile, WASI } from "./node_modules/@bjorn3/browser_wasi_shim/dist/index.js";

/**
 * Runs the program once, in a fresh instance.
 * @param {WebAssembly.Module} module
 * @param {string} input
 * @returns {Promise<{status: number, output: string}>} The output has standard error too.
 */
async function run(module, input) {
    const output = new OpenFile(new File([]));
    const stdin = new OpenFile(new File(new TextEncoder().encode(input)));
    const wasi = new WASI(["app.php"], [], [stdin, output, output], { debug: false });
    const status = wasi.start(await WebAssembly.instantiate(module, { wasi_snapshot_preview1: wasi.wasiImport }));
    return { status, output: new TextDecoder().decode(output.file.data) };
}

const [form, button, status, output] = ["form", "button", "[role=status]", "pre"].map((it) => document.querySelector(it));
const fail = (error) => (status.textContent = `Failed: ${error.message}`);

WebAssembly.compileStreaming(fetch("app.wasm")).then((module) => {
    form.addEventListener("submit", (event) => {
        event.preventDefault();
        run(module, form.elements.input.value).then((result) => {
            output.textContent = result.output;
            status.textContent = `Exit status ${result.status}`;
        }, fail);
    });
    button.disabled = false;
    status.textContent = "Ready";
}, fail);
