// The dashboard. Text from a log only ever becomes a text node.

import { patch } from "./patch.js";

const POLL_MS = 5000;
const shown = new Map();
let [started, drawn] = [0, 0];
let lastScored = null;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// Draws a part of the page, if its data has changed.
function show(id, data, render) {
  const key = JSON.stringify(data);
  if (shown.get(id) === key) return;
  shown.set(id, key);
  patch(document.getElementById(id), render());
}

const note = (text) => element("small", "muted", text);
const badge = (text, tone = "") => element("span", `badge ${tone}`, text);
const joined = (...parts) => parts.filter((part) => part && part !== "unknown").join(" · ");
const addressOf = (session) => `#${new URLSearchParams({ session })}`;
const ask = async (path, options) => (await fetch(path, options)).json();

function panel(title, headings, rows) {
  const head = element("tr", "", ...headings.map((heading) => element("th", "", heading)));
  const body = element("tbody");
  for (const cells of rows) body.append(element("tr", "", ...cells.map((cell) => element("td", "", ...[cell].flat()))));
  const table = element("div", "scroll", element("table", "", element("thead", "", head), body));
  return element("section", "card", element("h2", "", `${title} (${rows.length})`), rows.length ? table : note("None."));
}

function metric(metrics, name, weight) {
  const [part, rest] = [element("i"), element("i", "rest")];
  part.style.flexGrow = metrics[name];
  rest.style.flexGrow = 1 - metrics[name];
  return element(
    "div",
    "card",
    element("h3", "", name[0].toUpperCase() + name.slice(1).replace("_", " ")),
    element("strong", "", metrics[name].toFixed(3)),
    element("span", "weight muted", `weight ${Math.round(weight * 100)}%`),
    element("span", "bar", part, rest),
    note(metrics[`${name}_detail`]),
  );
}

function sessionView({ session, score, weights, meta, trace, tool_calls: calls, diffs }) {
  const about = element("p", "muted", joined(meta.project, meta.model, meta.date));
  const title = element("div", "", element("h2", "", session.id), about, element("p", "", meta.task_prompt));
  const figures = [element("span", "score", score.score.toFixed(3)), element("span", "score grade", score.grade)];
  const stepRow = (s) => [
    s.step,
    badge(s.phase, s.phase === "FAILED" ? "fail" : ""),
    [s.goal, note(s.decision)],
    [s.result, note(s.files_modified.join(", "))],
  ];
  const callRow = (c) => [
    c.step,
    c.success ? badge("ok", "pass") : badge("failed", "fail"),
    c.tool,
    element("code", "", c.input),
    c.output_summary,
  ];
  const diffRow = (d) => [
    d.step,
    d.is_wasted ? badge(d.is_intentional_pivot ? "pivot" : "wasted", "fail") : badge("kept", "pass"),
    d.files_changed.join(", "),
    `+${d.lines_added}\u00a0−${d.lines_removed}`,
    d.reason,
  ];
  const interventions = meta.user_interventions.map((i) => [i.step, badge(i.type), i.prompt, i.reason]);
  return [
    element("section", "card headline", title, ...figures),
    ...(score.warnings ?? []).map((warning) => element("p", "notice fail", `The score may be wrong: ${warning}`)),
    element("div", "metrics", ...Object.entries(weights).map(([name, weight]) => metric(score.metrics, name, weight))),
    panel("Trace", ["Step", "Phase", "Goal", "Result"], trace.map(stepRow)),
    panel("Tool calls", ["Step", "Outcome", "Tool", "Input", "Output"], calls.map(callRow)),
    panel("Diffs", ["Step", "Fate", "Files", "Lines", "Reason"], diffs.map(diffRow)),
    panel("Interventions", ["Step", "Type", "Prompt", "Reason"], interventions),
  ];
}

// A log that is being written may be unreadable for a moment. Its last view then stays, so that the reader keeps the place.
function detailView(detail, chosen) {
  if (!detail) return [element("p", "card", "Run ", element("code", "", "bench session init"), " in this folder, or in one inside it.")];
  if (detail.score) lastScored = detail;
  else if (lastScored?.session.id !== chosen) return [element("p", "card notice fail", detail.detail)];
  const problem = detail.score ? [] : [element("p", "card notice fail stale", `${detail.detail}. The page shows the log as it was before.`)];
  const view = element("div", "", ...sessionView(lastScored));
  view.dataset.key = chosen;
  return [...problem, view];
}

function link(session, chosen) {
  const made = element("a", "", element("strong", "", session.id), note(joined(session.model, session.date)));
  made.href = addressOf(session.id);
  made.dataset.key = session.id;
  if (session.id === chosen) made.setAttribute("aria-current", "page");
  return made;
}

function showStatus(text, tone) {
  Object.assign(document.getElementById("status"), { textContent: text, className: `badge ${tone}` });
}

async function update(rescan) {
  const mine = ++started;
  let status, sessions, chosen, detail;
  try {
    if (rescan) await ask("/api/refresh", { method: "POST" });
    [status, { sessions }] = await Promise.all([ask("/api/status"), ask("/api/sessions")]);
    chosen = new URLSearchParams(location.hash.slice(1)).get("session") ?? sessions[0]?.id;
    detail = chosen ? await ask(`/api/sessions/${encodeURIComponent(chosen)}`) : null;
  } catch {
    return showStatus("Server stopped", "fail");
  }
  if (mine < drawn) return; // A later update has overtaken this one.
  drawn = mine;
  // Put the first choice in the address, so that a new session that is listed before it does not take its place.
  if (chosen && !location.hash) history.replaceState(null, "", addressOf(chosen));
  showStatus(...(status.mcp_connected ? ["MCP connected", "pass"] : ["No MCP client", "skipped"]));
  show("root", status.root, () => [new Text(status.root)]);
  show("sessions", [sessions, chosen], () => (sessions.length ? sessions.map((s) => link(s, chosen)) : [note("No sessions.")]));
  show("session", detail, () => detailView(detail, chosen));
}

document.getElementById("refresh").addEventListener("click", () => update(true));
addEventListener("hashchange", () => update(false));
setInterval(() => update(false), POLL_MS);
update(false);
