"use strict";
// Draws one result. Every string reaches the page as a text node, never as markup.

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

const byId = (id) => document.getElementById(id);
const badge = (tone, text = tone) => element("span", `badge ${tone}`, text);
const muted = (text) => element("span", "muted", text);
const titled = (title, parts) => (parts.length ? [element("h3", "", title), parts] : []);

// Outlines an item's node, if the item is where two cells first differ.
function marked(item, node) {
  node.classList.toggle("differs", Boolean(item.differs));
  return node;
}

function folded(className, title, body, open = false) {
  const node = element("details", className, element("summary", "", title), body);
  node.open = open;
  return node;
}

function drawDiff(text) {
  const tags = { "+": "ins", "-": "del" };
  return element("pre", "diff", text.split("\n").map((line) => element(tags[line[0]] ?? "span", "", line || " ")));
}

function drawCheck(check, wanted = "true") {
  const tone = check.outcome === wanted ? "pass" : "fail";
  const rows = check.values.map((cells) => element("tr", "", cells.map((cell) => element("td", "", cell))));
  return marked(check, element("div", `check ${tone}`, badge(tone, check.outcome), element("code", "", check.text),
    check.notes.map((note) => element("p", "", note)),
    rows.length && element("table", "", rows),
    check.diff && drawDiff(check.diff)));
}

function drawStep(step, wanted) {
  const place = element("span", "place muted", step.place.split("/").pop());
  place.title = step.place;
  return marked(step, element("div", "line", muted(step.time), element("b", "", step.kind),
    element("div", "", place, step.detail || "\u00a0", step.checks.map((check) => drawCheck(check, wanted)))));
}

function drawModule(module) {
  const earned = module.held ? module.weight : 0;
  const worth = module.gate ? (module.held ? "gate holds" : "gate broken") : `${earned} of ${module.weight}`;
  const title = [badge(module.held ? "pass" : "fail", worth), " ", module.name, module.core ? " (core)" : ""];
  return folded("module", title, module.checks.map((check) => drawCheck(check)), !module.held);
}

function drawImage({ url, note }) {
  if (!url) return element("p", "muted", note);
  return Object.assign(element("img", ""), { src: url, alt: "An image that the harness sent to the model" });
}

function drawEntry(entry) {
  if (entry.who === "request") return element("div", "request", entry.text);
  const text = element("pre", "", entry.text || muted("(no text)"));
  const body = entry.folded ? folded("", entry.folded, text) : element("div", "", text, entry.images?.map(drawImage));
  return marked(entry, element("div", `entry by-${entry.who}`, element("b", "", entry.who), body));
}

function drawRun(run, index, all) {
  const name = run.name ? `, run ${run.name}` : all.length > 1 ? `, run ${index + 1}` : "";
  const entries = run.conversation.map(drawEntry);
  return [
    titled(`Conversation${name}`, entries.length ? entries : [element("p", "muted", "No request for a reply arrived.")]),
    titled(`Editor${name}`, run.editor.map(([kind, text]) =>
      folded("update", kind, element("pre", "", text), /_chunk$|^tool_call|^stop/.test(kind)))),
    titled(`Approvals${name}`, run.approvals.map(([answer, text]) => folded("", answer, element("pre", "", text), true))),
    titled(`Output${name}`, [marked(run, element("div", "",
      folded("", run.exit === null ? "still running" : `exit ${run.exit}`, element("pre", "", run.command)),
      run.streams.map(([stream, text]) => folded("", stream, element("pre", "", text), true)),
    ))]),
    titled(`Screen${name}`, run.screen ? [element("pre", "screen", run.screen)] : []),
  ];
}

function drawHookCall([told, input]) {
  return element("div", "hook", element("pre", "", told), input && folded("", "its input", element("pre", "", input)));
}

function drawFile(file) {
  const title = [element("code", "", file.path), " ", element("span", "badge", file.state), " ", muted(file.note)];
  const body = (file.diff && drawDiff(file.diff)) || (file.text && element("pre", "", file.text));
  return marked(file, body ? folded("file", title, body, !file.own) : element("div", "file", title));
}

function drawPlay({ play, twin }, reason) {
  const lastAssert = twin && play.steps.findLast((step) => step.kind === "assert");
  const partial = play.allFiles ? [] : [element("p", "muted", "The workspace has more files than a receipt keeps.")];
  return element("div", "",
    twin && element("p", "muted", "The twin is a control: every check of its last assert must be false."),
    play.reason && !reason.endsWith(play.reason) && element("p", `notice ${play.verdict}`, play.reason),
    titled(`Score ${play.score ?? ""}`, play.modules.map(drawModule)),
    titled("Timeline", play.steps.map((step) => drawStep(step, step === lastAssert ? "false" : "true"))),
    play.runs.map(drawRun),
    titled("Network", play.network.map((text) => element("pre", "", text))),
    titled("Hook calls", play.hooks.map(drawHookCall)),
    titled("The servers got", play.servers.map((line) => element("pre", "", line))),
    titled("Files", [...play.files.map(drawFile), ...partial]),
    titled("Processes at the end", play.processes.map((line) => element("pre", "", line))));
}

function drawSource(source) {
  if (!/^https?:\/\//i.test(source)) return muted(source);
  return Object.assign(element("a", "", source), { href: source, rel: "noreferrer noopener", target: "_blank" });
}

function drawRerun(command) {
  const [text, copy] = [element("pre", "", command), element("button", "control", "Copy")];
  copy.addEventListener("click", () => {
    getSelection().selectAllChildren(text);
    navigator.clipboard?.writeText(command).then(() => (copy.textContent = "Copied"), () => {});
  });
  return element("div", "rerun", text, copy);
}

// What holds for all of a result's variants.
function drawResult(result, verdict) {
  const facts = result.facts.map(([name, value]) => element("span", "", muted(`${name} `), value));
  return [
    result.description && element("p", "muted", result.description.trim()),
    result.reason && element("p", `notice ${verdict}`, result.reason),
    result.baseline && element("p", "notice", `${result.baseline[0].toUpperCase()}${result.baseline.slice(1)}.`),
    result.warnings.map((warning) => element("p", "notice inconclusive", warning)),
    element("div", "facts", facts, result.sources.map(drawSource)),
    result.rerun && drawRerun(result.rerun),
    result.morePlays && element("p", "muted", `${result.morePlays} more variants are only in the receipt.`),
  ];
}
