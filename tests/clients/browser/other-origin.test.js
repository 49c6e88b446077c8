// Pages of another origin: the example search box over JSON, and Connect's client over gRPC-Web.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const { after, before, test } = require("node:test");
const { buildSync } = require("esbuild");
const { ROOT, open, serve, shows } = require("./harness.js");

const INVALID_ARGUMENT = 3;
const NOT_FOUND = 5;

const example = fs.readFileSync(`${ROOT}/examples/search-box/index.html`, "utf8");
const descriptors = [...execFileSync("buf", ["build", "--output", "-"], { cwd: ROOT })];
const [client] = buildSync({
  entryPoints: [`${__dirname}/grpc-web-client.js`],
  nodePaths: [process.env.NODE_PATH],
  bundle: true,
  write: false,
}).outputFiles;

// Serves the example at /PORT, pointed at the daemon on that port.
const site = http.createServer((request, response) => {
  response.setHeader("Content-Type", "text/html");
  response.end(example.replace("127.0.0.1:50051", `127.0.0.1:${parseInt(request.url.slice(1))}`));
});
let origin, refusing, allowing;

before(async () => {
  await once(site.listen(0, "127.0.0.1"), "listening");
  origin = `http://127.0.0.1:${site.address().port}`;
  refusing = await serve();
  allowing = await serve("--allow-origin", origin, "--dictionary", "shop=en");
});
after(() => site.close());

async function visit(t, daemon) {
  const page = await open(t, `${origin}/${new URL(daemon.url).port}`);
  await page.addScriptTag({ content: client.text });
  await page.evaluate((values) => connect(...values), [daemon.url, descriptors]);
  return page;
}

const failure = (page, request) =>
  page.evaluate((request) => speller.correct(request).catch(({ code, rawMessage }) => ({ code, rawMessage })), request);

test("another origin is refused", async (t) => {
  const page = await visit(t, refusing);
  await page.fill("input", "strawb");
  await shows(page, "output", ["No spelling help: Failed to fetch"]);
  assert.equal((await failure(page, { word: "teh" })).rawMessage, "Failed to fetch");

  // A page can send this without asking first. It cannot read the answer, but the test can.
  const answer = page.waitForResponse("**/ListMetrics");
  await page.evaluate(
    (url) => fetch(url, { method: "POST", mode: "no-cors", body: "{}" }).catch(() => {}),
    `${refusing.url}/spelld.v1.SpellerService/ListMetrics`,
  );
  assert.equal((await answer).status(), 403);
});

test("the example search box works once its origin is allowed", async (t) => {
  const page = await visit(t, allowing);
  await page.fill("input", "strawb");
  await shows(page, "option:first-child", ["strawberry"]);
  await page.fill("input", "wireles keybord");
  await page.press("input", "Enter");
  await shows(page, "output", ["Did you mean wireless keyboard?"]);
  await page.fill("input", "a".repeat(65));
  await page.locator("output", { hasText: "64" }).waitFor();
});

test("gRPC-Web answers a unary call", async (t) => {
  const page = await visit(t, allowing);
  const reply = await page.evaluate(() => speller.correct({ word: "recieve", options: { limit: 2 } }));
  assert.equal(reply.known, false);
  assert.equal(reply.suggestions.length, 2);
  assert.equal(reply.suggestions[0].word, "receive");
});

test("gRPC-Web carries an error's code and message", async (t) => {
  const page = await visit(t, allowing);
  const tooLong = await failure(page, { word: "a".repeat(65) });
  assert.equal(tooLong.code, INVALID_ARGUMENT);
  assert.match(tooLong.rawMessage, /64/);
  const unknown = await failure(page, { word: "teh", options: { metric: "métrique" } });
  assert.equal(unknown.code, NOT_FOUND);
  assert.match(unknown.rawMessage, /métrique.*jaro-winkler/);
});

test("gRPC-Web streams an evaluation's progress, then its reports", async (t) => {
  const page = await visit(t, allowing);
  const messages = await page.evaluate(() => {
    const corpus = new TextEncoder().encode("recieve\treceive\nteh\tthe\n".repeat(500));
    return Array.fromAsync(speller.evaluateStream({ corpus, metrics: [{ name: "typo" }] }));
  });
  const { reports } = messages.pop();
  assert.deepEqual(reports.map(({ pairs, top1 }) => ({ pairs, top1 })), [{ pairs: 1000, top1: 1 }]);
  assert.ok(messages.length > 0 && messages.every(({ progress }) => progress));
});
