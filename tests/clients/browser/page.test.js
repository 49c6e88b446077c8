// The embedded page. With SCREENSHOTS set to a folder, its pictures are saved there.

const assert = require("node:assert/strict");
const { once } = require("node:events");
const { before, test } = require("node:test");
const { eventually, file, open, serve, shows } = require("./harness.js");

const MARKUP = "<img/src=x/onerror=hacked()>";
const MARKS = "#underlines mark";
const FIRST_OPTION = "[role=option]:first-child";
const SAMPLE_FINDINGS = ["recieve", "untill", "Wendesday", "Varker", "then", "teh"];
let url;

before(async () => {
  const shop = file("shop.tsv", `zorblax\t90\nzorblax trousers\t50\n${MARKUP}\t9\n<b>zorblat</b>\t9\n`);
  ({ url } = await serve("--dictionary", `shop=${shop}`));
});

async function ready(t, settings) {
  const page = await open(t, url, settings);
  await shows(page, MARKS, SAMPLE_FINDINGS);
  await page.waitForSelector("#metrics li");
  return page;
}

const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.id);

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

test("the search box is a combobox that works by keyboard", async (t) => {
  const page = await ready(t);
  const box = page.getByRole("combobox", { name: "Search" });
  await press(page, "Tab", "Tab");
  await page.keyboard.type("red strawb");
  await shows(page, FIRST_OPTION, ["red strawberry"]);
  assert.equal(await box.getAttribute("aria-expanded"), "true");
  await shows(page, "#meant", [""]);

  await press(page, "Escape");
  assert.equal(await box.getAttribute("aria-expanded"), "false");
  await press(page, "ArrowDown");
  await shows(page, FIRST_OPTION, ["red strawberry"]);
  await press(page, "ArrowUp");
  await shows(page, "[aria-selected=true]", [await page.getByRole("option").last().textContent()]);
  await press(page, "ArrowDown", "ArrowDown");
  await shows(page, `#${await box.getAttribute("aria-activedescendant")}`, ["red strawberry"]);
  await press(page, "Enter");
  assert.equal(await box.inputValue(), "red strawberry");
  assert.equal(await page.getByRole("listbox").count(), 0);
});

test("a query is corrected as a whole, and a completion can be clicked", async (t) => {
  const page = await ready(t);
  await page.fill("#query", "wireles keybord");
  await shows(page, "#meant button", ["wireless keyboard"]);
  await press(page, "Tab", "Enter");
  assert.equal(await page.inputValue("#query"), "wireless keyboard");
  assert.equal(await focused(page), "query");
  await shows(page, "#meant", [""]);

  await page.fill("#query", "strwab");
  await page.getByRole("option", { name: "strawberry", exact: true }).click();
  assert.equal(await page.inputValue("#query"), "strawberry");
});

test("a fix after emoji is chosen by keyboard, and can be undone", async (t) => {
  const page = await ready(t);
  const text = "🌻👩‍👩‍👧 cafe\u0301\nwe recieve teh parcel";
  await page.fill("#text", text);
  await shows(page, MARKS, ["recieve", "teh"]);
  await press(page, "Tab");
  assert.equal(await focused(page), "Replace recieve with receive");
  await shows(page, "mark.current", ["recieve"]);
  await press(page, "Enter");
  assert.equal(await page.inputValue("#text"), text.replace("recieve", "receive"));
  await shows(page, MARKS, ["teh"]);
  await press(page, "ControlOrMeta+z");
  assert.equal(await page.inputValue("#text"), text);
  await shows(page, MARKS, ["recieve", "teh"]);
});

test("the button fixes what is safe, leaves the rest underlined, and can be undone", async (t) => {
  const page = await ready(t);
  await page.fill("#text", "Ask in Varker Street about teh delivry");
  await page.press("#fix", "Enter");
  await eventually(() => page.inputValue("#text"), "Ask in Varker Street about the delivery");
  await shows(page, MARKS, ["Varker"]);
  await page.press("#fix", "Enter");
  await shows(page, "#summary", ["1 finding. Nothing is safe to fix unasked."]);
  await page.press("#undo", "Enter");
  await shows(page, MARKS, ["Varker", "teh", "delivry"]);
  assert.equal(await page.isVisible("#undo"), false);
});

test("a long text wraps and scrolls with its underlines", async (t) => {
  const page = await ready(t);
  await page.fill("#text", `${"we recieve\tit  and so on, ".repeat(150)}${"x".repeat(300)}\n\n`);
  await shows(page, "#summary", ["150 findings. The first 100 are listed. 1 run too long to check."]);
  const [text, copy, editor] = await page.evaluate(() =>
    ["text", "underlines", "editor"].map((id) => {
      const { scrollHeight, clientHeight } = document.getElementById(id);
      return { scrollHeight, clientHeight };
    }),
  );
  assert.deepEqual(text, copy);
  assert.equal(text.scrollHeight, text.clientHeight);
  assert.ok(editor.scrollHeight > editor.clientHeight);
});

test("a late reply is dropped, and fixes follow an edit until the next", async (t) => {
  const page = await ready(t);
  await page.fill("#text", "we recieve it");
  await shows(page, MARKS, ["recieve"]);

  const held = [];
  await page.route("**/Check", (route) => held.push(route));
  await page.fill("#text", "wrnog, we recieve it");
  await eventually(() => held.length, 1);
  const aborted = page.waitForEvent("requestfailed");
  await page.getByRole("button", { name: "Replace recieve with receive", exact: true }).click();
  assert.equal(await page.inputValue("#text"), "wrnog, we receive it");
  assert.equal(await aborted, held[0].request());

  await eventually(() => held.length, 2);
  await held[1].continue();
  await shows(page, MARKS, ["wrnog"]);
  await held[0].continue();
  await shows(page, "#summary", ["1 finding."]);
});

test("every loaded metric ranks the word as the API does", async (t) => {
  const page = await ready(t);
  const call = async (method, data) =>
    (await page.request.post(`${url}/spelld.v1.SpellerService/${method}`, { data })).json();
  const expected = {};
  for (const { name } of (await call("ListMetrics", {})).metrics) {
    const { suggestions } = await call("Correct", { word: "recieve", options: { metric: name } });
    expected[name] = suggestions.map(({ word, score }) => word + score.toFixed(2));
  }
  assert.ok(Object.keys(expected).length >= 12);

  await page.fill("#word", "recieve");
  const columns = (all) =>
    all.map((one) => [one.firstChild.firstChild.data, [...one.querySelectorAll("li")].map((li) => li.textContent)]);
  await eventually(async () => Object.fromEntries(await page.$$eval("#metrics > *", columns)), expected);
  await shows(page, "#metrics > :first-child .favourite bdi", ["receive"]);
});

test("the chooser changes the dictionary of every panel", async (t) => {
  const page = await ready(t);
  await page.fill("#text", "zorblax hello");
  await page.fill("#word", "zorblax");
  await shows(page, MARKS, ["zorblax"]);
  await page.press("#dictionary", "End");
  await shows(page, MARKS, ["hello"]);
  await shows(page, "#verdict", ["In the dictionary."]);
  await page.fill("#query", "zorblax tr");
  await shows(page, FIRST_OPTION, ["zorblax trousers"]);
});

test("markup stays text, whether typed or held in a dictionary", async (t) => {
  const page = await ready(t);
  const assertNoMarkup = async () => assert.equal(await page.locator("main :is(img, b, script)").count(), 0);
  const typed = `</textarea> ${MARKUP} <script>hacked()</script> &amp; recieve`;
  await page.fill("#text", typed);
  await shows(page, `${MARKS}:last-of-type`, ["recieve"]);
  await shows(page, "#underlines", [typed]);
  await page.fill("#query", "<b> wireles keybord");
  await shows(page, "#meant button", ["<b> wireless keyboard"]);
  await assertNoMarkup();

  await page.selectOption("#dictionary", "shop");
  await page.fill("#word", "<b>zorblet</b>");
  await shows(page, "#metrics > :first-child .favourite bdi", ["<b>zorblat</b>"]);
  await page.fill("#query", "<img");
  await shows(page, FIRST_OPTION, [MARKUP]);
  await assertNoMarkup();
  await press(page, "ArrowDown", "Enter");
  assert.equal(await page.inputValue("#query"), MARKUP);
});

test("errors are shown with their cause, and go when it does", async (t) => {
  const daemon = await serve();
  const page = await open(t, daemon.url);
  await page.fill("#word", "a".repeat(65));
  await page.locator("#ranking-error", { hasText: "64" }).waitFor();
  await shows(page, "#metrics li", []);
  await page.fill("#word", "teh");
  await shows(page, "#ranking-error", [""]);

  daemon.process.kill("SIGKILL");
  await once(daemon.process, "exit");
  await page.fill("#text", "teh");
  await shows(page, "#writing-error", ["The daemon cannot be reached."]);
});

test("the token field appears only when the daemon asks for one", async (t) => {
  assert.equal(await (await ready(t)).isVisible("#token"), false);

  const token = "a-token-for-this-test-and-no-other";
  const page = await open(t, (await serve("--token-file", file("token", `${token}\n`))).url);
  await eventually(() => focused(page), "token");
  await page.keyboard.type("wrong\n");
  await shows(page, "#token-note", ["The daemon refused that token."]);
  await page.fill("#token", token);
  await press(page, "Enter");
  await shows(page, MARKS, SAMPLE_FINDINGS);
  assert.equal(await page.isVisible("#token"), false);
  assert.equal(await focused(page), "query");
});

for (const colorScheme of ["light", "dark"]) {
  for (const width of [1200, 320]) {
    test(`it fits ${width} pixels in ${colorScheme}, and loads only from the daemon`, async (t) => {
      const page = await ready(t, { colorScheme, viewport: { width, height: 800 } });
      await page.fill("#query", "wireles key");
      await shows(page, "#meant button", ["wireless key"]);
      await page.getByRole("option", { name: "wireless keyboard", exact: true }).waitFor();
      if (process.env.SCREENSHOTS) {
        await page.screenshot({ path: `${process.env.SCREENSHOTS}/${colorScheme}-${width}.png`, fullPage: true });
      }
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      const origins = await page.evaluate(() =>
        performance.getEntriesByType("resource").map(({ name }) => new URL(name).origin),
      );
      assert.deepEqual([...new Set(origins)], [url]);
    });
  }
}
