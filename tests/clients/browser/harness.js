// Starts daemons and Chromium for a test file, and ends them after it. The tests are CommonJS
// because only `require` follows NODE_PATH to the packages under target/.

const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const readline = require("node:readline");
const { after } = require("node:test");
const { setTimeout: sleep } = require("node:timers/promises");
const { isDeepStrictEqual } = require("node:util");
const { chromium } = require("playwright-core");

const ROOT = path.resolve(__dirname, "../../..");
// Only a failing test waits this long.
const PATIENCE_MS = 30_000;

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "spelld-"));
const daemons = [];
const browser = chromium.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});

after(async () => {
  for (const daemon of daemons) daemon.kill("SIGKILL");
  await (await browser).close();
  fs.rmSync(scratch, { recursive: true, maxRetries: 5 });
});

function file(name, contents) {
  fs.writeFileSync(path.join(scratch, name), contents, { mode: 0o600 });
  return path.join(scratch, name);
}

async function serve(...flags) {
  const state = path.join(scratch, `state-${daemons.length}`);
  const daemon = spawn(process.env.SPELLD, ["serve", "--listen", "127.0.0.1:0", "--state-dir", state, ...flags]);
  daemons.push(daemon);
  let log = "";
  daemon.stderr.on("data", (data) => (log += data));
  for await (const line of readline.createInterface(daemon.stdout)) {
    return { url: `http://${line.split(" ")[2]}`, process: daemon };
  }
  assert.fail(`spelld did not start: ${log}`);
}

// Opens a page for one test, which fails if a script throws or the content policy is broken.
async function open(t, url, settings) {
  const page = await (await browser).newPage(settings);
  page.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

async function eventually(read, expected) {
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline) {
    if (isDeepStrictEqual(await read(), expected)) return;
    await sleep(20);
  }
  assert.deepEqual(await read(), expected);
}

const shows = (page, selector, texts) => eventually(() => page.locator(selector).allTextContents(), texts);

module.exports = { ROOT, eventually, file, open, serve, shows };
