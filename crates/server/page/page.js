// The page's three panels, each a small client of the JSON calls. Whatever was typed or sent back
// reaches the document only as text nodes, never as markup.

const DEFAULT_DICTIONARY = "en";
const DEFAULT_METRIC = "typo";
const MAX_WORD_CHARS = 64;
const COMPLETIONS = 6;
// A query is only offered, never applied, so it may be less sure than a fix.
const OFFER_CONFIDENCE = 0.3;
const LISTED_FINDINGS = 100;
const TYPING_PAUSE_MS = 120;

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Calls

let token = "";

class Unauthenticated extends Error {}

async function call(method, request, signal) {
  const response = await fetch(`spelld.v1.SpellerService/${method}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    // Half a surrogate pair is not text. Its stand-in is as long, so offsets still hold.
    body: JSON.stringify(request, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)),
    signal,
  }).catch((cause) => {
    throw new Error("The daemon cannot be reached.", { cause });
  });
  if (response.ok) return response.json();
  if (response.status === 401) throw new Unauthenticated();
  // A proxy's own errors are not JSON.
  const { message } = await response.json().catch(() => ({}));
  throw new Error(message ?? `The server answered with status ${response.status}.`);
}

const options = (more) => ({ dictionary: byId("dictionary").value, ...more });

// Returns a function that runs a panel's tasks. Each aborts the one before it, whose calls then
// reject, so that a late reply is never shown for newer input.
function latestOnly(errorLine, clear = () => {}) {
  let controller;
  return async (task, delay = 0) => {
    controller?.abort();
    const { signal } = (controller = new AbortController());
    try {
      if (delay) await new Promise((resume) => setTimeout(resume, delay));
      signal.throwIfAborted();
      await task((method, request = {}) => call(method, request, signal), signal);
      if (!signal.aborted) errorLine.textContent = "";
    } catch (error) {
      if (signal.aborted) return;
      clear();
      if (error instanceof Unauthenticated) askForToken();
      else errorLine.textContent = error.message;
    }
  };
}

// Search

function searchPanel() {
  const [input, list, meant] = ["query", "completions", "meant"].map(byId);
  const run = latestOnly(byId("search-error"), clear);
  let active = -1;

  function clear() {
    showCompletions([]);
    meant.replaceChildren();
  }

  function activate(index) {
    active = index;
    [...list.children].forEach((option, at) => option.setAttribute("aria-selected", at === index));
    if (index < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[index].id);
  }

  function showCompletions(queries) {
    const option = (query, at) =>
      element("li", { id: `completion-${at}`, role: "option", dir: "auto", onclick: () => accept(query) }, query);
    list.replaceChildren(...queries.map(option));
    list.hidden = queries.length === 0;
    input.setAttribute("aria-expanded", !list.hidden);
    activate(-1);
  }

  // Phrases may start at the first word, and single words start at the last.
  async function complete(ask, query) {
    const starts = new Set([query.search(/\S/), query.search(/\S+$/)]);
    const found = await Promise.all(
      [...starts].map(async (start) => {
        const prefix = query.slice(start);
        if (start < 0 || [...prefix].length > MAX_WORD_CHARS) return [];
        const { suggestions } = await ask("Complete", { prefix, options: options({ limit: COMPLETIONS }) });
        return suggestions.map(({ word, distance }) => ({ start, word, distance }));
      }),
    );
    return found.flat().sort((a, b) => a.distance - b.distance);
  }

  function update({ typing }) {
    const query = input.value;
    if (typing) activate(-1);
    else showCompletions([]);
    return run(async (ask) => {
      const completions = typing ? await complete(ask, query) : [];
      // The start of a word is not yet a misspelling.
      const unfinished = completions[0]?.distance === 0 && /\S*$/.exec(query)[0];
      const head = unfinished ? query.slice(0, -unfinished.length) : query;
      const request = { text: head, format: "FORMAT_QUERY", minConfidence: OFFER_CONFIDENCE, options: options() };
      const { text, edits } = await ask("Fix", request);

      const completed = ({ start, word }) => (start === head.length ? text : query.slice(0, start)) + word;
      const queries = [...new Set(completions.map(completed))];
      showCompletions(document.activeElement === input ? queries.slice(0, COMPLETIONS) : []);
      const offer = text + query.slice(head.length);
      const button = element("button", { dir: "auto", onclick: () => accept(offer) }, offer);
      meant.replaceChildren(...(edits.length ? ["Did you mean: ", button] : []));
    });
  }

  function accept(query) {
    input.value = query;
    input.focus();
    update({ typing: false });
  }

  function move(step) {
    // The input itself is a stop between the last option and the first.
    const stops = list.children.length + 1;
    if (list.hidden) update({ typing: true });
    else activate(((active + 1 + step + stops) % stops) - 1);
  }

  const keys = {
    ArrowDown: () => move(1),
    ArrowUp: () => move(-1),
    Enter: () => accept(list.children[active]?.textContent ?? input.value),
    Escape: () => update({ typing: false }),
  };
  input.addEventListener("keydown", (event) => {
    if (event.isComposing || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  });
  input.addEventListener("input", () => update({ typing: true }));
  input.addEventListener("blur", () => showCompletions([]));
  // Losing the focus would close the list before the click lands.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  return () => update({ typing: false });
}

// Text

// The findings that an edit did not touch, at their new places.
function carryOver(findings, before, after) {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const shift = after.length - before.length;
  return findings.flatMap((finding) => {
    const { start, end } = finding;
    if (end < head) return finding;
    return start > before.length - tail ? { ...finding, start: start + shift, end: end + shift } : [];
  });
}

function textPanel() {
  const [area, underlines, list, summary, undo] = ["text", "underlines", "findings", "summary", "undo"].map(byId);
  const run = latestOnly(byId("writing-error"), () => {
    show([]);
    summary.textContent = "";
  });
  const request = () => ({
    text: area.value,
    offsetUnit: "OFFSET_UNIT_UTF16",
    realWords: true,
    options: options({ limit: 3 }),
  });
  const styleOf = ({ kind }) => (kind === "FINDING_KIND_UNKNOWN" ? "unknown" : "slip");
  let shown = { text: "", findings: [] };

  function edited() {
    undo.hidden = true;
    show(carryOver(shown.findings, shown.text, area.value));
    run(check, TYPING_PAUSE_MS);
  }

  // Unlike setRangeText, insertText joins the browser's undo history.
  function replace(start, end, replacement) {
    area.focus();
    area.setSelectionRange(start, end);
    document.execCommand("insertText", false, replacement);
  }

  // For a whole text, insertText takes time quadratic in its lines, so a button undoes this.
  function replaceAll(text, { undoable }) {
    const before = area.value;
    area.value = text;
    edited();
    undo.hidden = !undoable;
    undo.onclick = () => {
      area.focus();
      replaceAll(before, { undoable: false });
    };
  }

  function row(finding) {
    const { word, start, end, suggestions } = finding;
    const button = ({ word: fix, confidence }, rank) => {
      const properties = {
        id: `fix-${start}-${rank}`,
        className: confidence > 0.5 ? "likely" : "",
        ariaLabel: `Replace ${word} with ${fix}`,
        onclick: () => replace(start, end, fix),
      };
      return element("button", properties, fix);
    };
    const fixes = suggestions.length ? suggestions.map(button) : [element("span", { className: "note" }, "no suggestion")];
    const item = element("li", {}, element("bdi", { className: styleOf(finding) }, word), element("div", {}, ...fixes));
    item.addEventListener("focusin", () => highlight(finding));
    return item;
  }

  function show(findings) {
    const text = area.value;
    shown = { text, findings };
    const copy = new DocumentFragment();
    let done = 0;
    for (const finding of findings) {
      const mark = element("mark", { className: styleOf(finding) }, text.slice(finding.start, finding.end));
      copy.append(text.slice(done, finding.start), mark);
      done = finding.end;
    }
    underlines.replaceChildren(copy, text.slice(done));

    const focused = list.querySelector(":focus")?.id;
    list.replaceChildren(...findings.slice(0, LISTED_FINDINGS).map(row));
    if (focused) (byId(focused) ?? area).focus();
  }

  function highlight(finding) {
    const index = shown.findings.indexOf(finding);
    for (const parent of [underlines, list]) {
      parent.querySelector(".current")?.classList.remove("current");
      parent.children[index]?.classList.add("current");
    }
  }

  async function check(ask) {
    const { findings, skipped } = await ask("Check", request());
    show(findings);
    const notes = [
      findings.length ? `${counted(findings.length, "finding")}.` : "No findings.",
      findings.length > LISTED_FINDINGS && `The first ${LISTED_FINDINGS} are listed.`,
      skipped.length && `${counted(skipped.length, "run")} too long to check.`,
    ];
    summary.textContent = notes.filter(Boolean).join(" ");
  }

  async function fix(ask) {
    const { text, edits } = await ask("Fix", request());
    if (edits.length) return replaceAll(text, { undoable: true });
    await check(ask);
    summary.append(" Nothing is safe to fix unasked.");
  }

  area.addEventListener("input", edited);
  area.addEventListener("selectionchange", () => {
    const caret = area.selectionStart;
    highlight(shown.findings.find(({ start, end }) => start <= caret && caret <= end));
  });
  byId("fix").addEventListener("click", () => run(fix));
  show([]);
  return () => run(check);
}

// Metrics

function metricsPanel() {
  const [input, verdict, columns] = ["word", "verdict", "metrics"].map(byId);
  const run = latestOnly(byId("ranking-error"), clear);

  function clear() {
    verdict.textContent = "";
    columns.replaceChildren();
  }

  function column({ name, origin, description }, { value, reason }, favourite) {
    const row = ({ word, score }) => {
      const item = element("li", {}, element("bdi", {}, word), element("span", {}, score.toFixed(2)));
      item.classList.toggle("favourite", word === favourite);
      item.style.setProperty("--score", `${score * 100}%`);
      return item;
    };
    const heading = element("h3", { title: description }, name);
    if (origin !== "built-in") heading.append(" ", element("small", { title: origin }, "plugin"));
    const body = value?.suggestions.length
      ? element("ol", {}, ...value.suggestions.map(row))
      : element("p", { className: "note" }, reason?.message ?? "Nothing is near.");
    return element("div", {}, heading, body);
  }

  async function rank(ask, signal) {
    const word = input.value.trim();
    if (!word) return clear();
    // Asked each time, since plugins come and go while the daemon runs.
    const { metrics } = await ask("ListMetrics");
    metrics.sort((a, b) => (b.name === DEFAULT_METRIC) - (a.name === DEFAULT_METRIC));
    const replies = metrics.map(({ name }) =>
      ask("Correct", { word, options: options({ metric: name, suggestForKnown: true }) }),
    );
    // One metric's refusal goes in its own column, but the default's is the word's.
    const outcomes = await Promise.allSettled(replies);
    signal.throwIfAborted();
    const { known, suggestions } = await replies[0];
    verdict.textContent = known ? "In the dictionary." : "Not in the dictionary.";
    const shown = outcomes.flatMap(({ value }) => value?.suggestions ?? []);
    columns.style.setProperty("--letters", Math.max(0, ...shown.map(({ word }) => word.length)));
    columns.replaceChildren(...metrics.map((metric, at) => column(metric, outcomes[at], suggestions[0]?.word)));
  }

  input.addEventListener("input", () => run(rank, TYPING_PAUSE_MS));
  return () => run(rank);
}

// The dictionary and the token

const panels = [searchPanel(), textPanel(), metricsPanel()];
const refresh = () => panels.forEach((refreshPanel) => refreshPanel());
const runForPage = latestOnly(byId("page-error"));

function askForToken() {
  byId("token-note").textContent = token
    ? "The daemon refused that token."
    : "This daemon needs a token. The page keeps it only until you leave.";
  byId("token-form").hidden = false;
  byId("token").focus();
}

async function connect(ask) {
  const { dictionaries } = await ask("ListDictionaries");
  const chooser = byId("dictionary");
  const chosen = chooser.value || DEFAULT_DICTIONARY;
  const option = ({ name, words }) => new Option(`${name} · ${counted(words, "word")}`, name, false, name === chosen);
  chooser.replaceChildren(...dictionaries.map(option));
  if (!byId("token-form").hidden) byId("query").focus();
  byId("token-form").hidden = true;
  refresh();
}

byId("dictionary").addEventListener("change", refresh);
byId("token-form").addEventListener("submit", (event) => {
  event.preventDefault();
  token = byId("token").value.trim();
  runForPage(connect);
});
runForPage(connect);
