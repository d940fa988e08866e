// Follows docs/browser.md, and uses the page in Chromium. PHPC is the path of the phpc to test.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { chromium } from "playwright-core";

const phpc = process.env.PHPC ?? join(import.meta.dirname, "../../target/release/phpc");

test("the example page runs its module", { timeout: 300_000 }, async (context) => {
    const cwd = mkdtempSync(join(tmpdir(), "phpc-"));
    context.after(() => rmSync(cwd, { recursive: true }));
    execFileSync(phpc, ["init", "--profile", "browser"], { cwd });
    execFileSync("npm", ["install", "--no-audit", "--no-fund"], { cwd });
    execFileSync(phpc, ["build", "--project"], { cwd });

    const server = spawn(phpc, ["serve", "0", "-t", "."], { cwd, stdio: ["ignore", "inherit", "pipe"] });
    context.after(() => server.kill());
    const [greeting] = await once(createInterface(server.stderr), "line");
    const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
    const browser = await chromium.launch({ executablePath });
    context.after(() => browser.close());
    const page = await browser.newPage();
    await page.goto(greeting.match(/http:\S+/)?.[0] ?? assert.fail(greeting));

    const run = async (input, status) => {
        await page.getByRole("textbox").fill(input);
        await page.getByRole("button").click();
        await page.getByText(`Exit status ${status}`).waitFor();
        return page.locator("pre").textContent();
    };
    assert.equal(await run('{"\\u00e9":[1.5,"<b>"]}', 0), '{\n    "é": [\n        1.5,\n        "<b>"\n    ]\n}\n');
    assert.equal(await run("[1,", 1), "That is not JSON: Syntax error\n");
});
