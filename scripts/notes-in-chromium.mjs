// Serves a copy of examples/notes, and uses it in Chromium: logs in, posts a form, uploads a file and logs out.
//
//     node scripts/notes-in-chromium.mjs [PHPC]

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");
const scratch = mkdtempSync(join(tmpdir(), "notes-"));
const children = [];

/** Starts a program, and gives the address that it prints. */
function start(program, words, address) {
    const child = spawn(program, words, { stdio: ["ignore", "ignore", "pipe"], env: { ...process.env, TMPDIR: scratch } });
    children.push(child);
    return new Promise((resolve, reject) => {
        let log = "";
        child.on("error", reject).on("exit", () => reject(new Error(log)));
        child.stderr.on("data", (text) => (log += text).match(address) && resolve(log.match(address)[1]));
    });
}

/** Gives a page's end of the DevTools protocol. */
async function connect(address) {
    const pages = await (await fetch(`http://${address}/json/new`, { method: "PUT" })).json();
    const socket = new WebSocket(pages.webSocketDebuggerUrl);
    const messages = new EventTarget();
    socket.addEventListener("message", ({ data }) => {
        const message = JSON.parse(data);
        messages.dispatchEvent(new CustomEvent(message.method ?? message.id, { detail: message }));
    });
    await once(socket, "open");
    const next = async (name) => (await once(messages, String(name), { signal: AbortSignal.timeout(120_000) }))[0].detail;
    let count = 0;
    const send = async (method, params) => {
        socket.send(JSON.stringify({ id: ++count, method, params }));
        const { result, error } = await next(count);
        assert.equal(error ?? result.exceptionDetails, undefined);
        return result;
    };
    return { send, next };
}

async function use(site, { send, next }) {
    const evaluate = async (expression) => (await send("Runtime.evaluate", { expression, awaitPromise: true })).result;
    const element = (selector) => `document.querySelector(${JSON.stringify(selector)})`;
    const text = async (selector) => (await evaluate(`${element(selector)}.innerText`)).value;
    const loading = (action) => Promise.all([next("Page.loadEventFired"), action]);
    const click = (selector) => loading(evaluate(`${element(selector)}.click()`));
    const type = async (selector, words) => {
        await evaluate(`${element(selector)}.focus()`);
        await send("Input.insertText", { text: words });
    };
    const logIn = async (password) => {
        await type("[name=name]", "Zoë");
        await type("[name=password]", password);
        await click("button");
    };

    await send("Page.enable");
    await loading(send("Page.navigate", { url: site }));
    assert.equal((await evaluate("getComputedStyle(document.body).maxWidth")).value, "576px");
    await logIn("a secret");
    assert.equal(await text("header button"), "Log out Zoë");

    await type("textarea", "<b>Milk</b> & crème");
    await click("[action='/notes'] button");
    assert.equal(await text("article p"), "<b>Milk</b> & crème");

    const bytes = Uint8Array.from({ length: 300_000 }, (_, index) => index * 7);
    writeFileSync(join(scratch, "café.bin"), bytes);
    await type("textarea", "With a file");
    const { objectId } = await evaluate(element("[type=file]"));
    await send("DOM.setFileInputFiles", { objectId, files: [join(scratch, "café.bin")] });
    await click("[action='/notes'] button");
    assert.equal(await text("article a"), "café.bin");
    const download = `fetch(${element("article a")}.href).then((file) => file.bytes()).then((all) => all.join())`;
    assert.ok((await evaluate(download)).value === bytes.join(), "the file came back changed");

    await click("header button");
    await logIn("a guess");
    assert.equal(await text("[role=alert]"), "That name and password do not match.");
    await logIn("a secret");
    assert.equal(await text("article p"), "With a file");
}

try {
    const app = join(scratch, "notes");
    cpSync(join(root, "examples/notes"), app, { recursive: true, filter: (path) => !path.endsWith("/var") });
    const site = await start(process.argv[2] ?? join(root, "target/release/phpc"), ["serve", "0", app], /(http:\S+)\n/);
    // Chromium's own sandbox does not start as root, and it is shown only our page.
    const options = ["--headless", "--no-sandbox", "--disable-background-networking", "--remote-debugging-port=0"];
    const browser = await start("chromium", [...options, `--user-data-dir=${scratch}/profile`], /ws:\/\/(.+?)\//);
    await use(site, await connect(browser));
    console.log("Logged in, posted a form, uploaded a file and logged out");
} finally {
    const running = children.filter((child) => child.exitCode === null && child.kill());
    await Promise.all(running.map((child) => once(child, "exit")));
    rmSync(scratch, { recursive: true, maxRetries: 5 });
}
