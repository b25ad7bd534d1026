// Finds the first difference between two plays of one scenario.
// Any two harnesses word their requests differently, so outcomes are compared first, and wording only if they agree.

// Something to compare: what to mark on the page, how to name it, and the facts that must be equal.
const point = (item, told, ...facts) => ({ item, told, key: JSON.stringify([told, facts]) });
const checksOf = (play) => [...play.steps, ...play.modules].flatMap((part) => part.checks);
// Side requests, such as for a title, are left out. They come in another order from run to run.
const entriesOf = (play) => play.runs.flatMap((run) => run.conversation).filter((entry) => entry.who !== "request" && !entry.aside);
const isSetUp = (entry) => entry.who === "system" || entry.who === "tools";
const checkPoint = (check) => point(check, `${check.outcome}: ${check.text}`);
const entryPoint = (entry) => point(entry, `${entry.who}: ${entry.text}`, entry.images ?? []);

function stepPoints(play) {
  return play.steps.flatMap((step, index) => {
    const stopped = step === play.steps.at(-1) && play.verdict !== "pass" && !step.checks.length && !play.modules.length;
    const told = `step ${index + 1}, ${step.kind}, ${stopped ? "ended the scenario" : "was played"}`;
    return [point(step, told), ...step.checks.map(checkPoint)];
  });
}

// The play's point for each path that either play changed, so that the two lists stay in step.
function filePoints(play, other) {
  const changed = ({ files }) => files.filter((file) => !file.own && file.state !== "read by a check");
  const paths = [...new Set([...changed(play), ...changed(other)].map((file) => file.path))].sort();
  return paths.map((path) => {
    const file = changed(play).find((each) => each.path === path);
    return file ? point(file, `${path} was ${file.state}: ${file.note}`, file.diff, file.text) : point(null, `${path} shows no change`);
  });
}

const COMPARED = {
  "the timeline": stepPoints,
  "the score": (play) => play.modules.flatMap((module) => module.checks.map(checkPoint)),
  "the verdict": (play) => [point(null, [play.verdict, play.reason].filter(Boolean).join(": "))],
  "the files": filePoints,
  "the values that checks read": (play) => checksOf(play).flatMap((check) => check.values.map(([source, value]) => point(check, `${source} = ${value}`))),
  "the conversation": (play) => entriesOf(play).filter((entry) => !isSetUp(entry)).map(entryPoint),
  "the system prompt or the tools": (play) => entriesOf(play).filter(isSetUp).map(entryPoint),
  "the output": (play) => play.runs.map((run) => point(run, `exit ${run.exit ?? "none"}`, run.streams, run.screen)),
};

// A short stretch of each text, from just before the first letter in which they differ.
function excerpts([left, right]) {
  let same = 0;
  while (same < left.length && left[same] === right[same]) same++;
  const start = same < 100 || left === right ? 0 : same - 40;
  return [left, right].map((text) => `${start ? "…" : ""}${text.slice(start, start + 200)}${text.length > start + 200 ? "…" : ""}`);
}

// Returns the part's name and each play's point, which is missing if its list ended sooner. Null if all parts agree.
function firstDifference(left, right) {
  for (const [part, pointsOf] of Object.entries(COMPARED)) {
    const lists = [pointsOf(left, right), pointsOf(right, left)];
    const longer = lists[Number(lists[1].length > lists[0].length)];
    const index = longer.findIndex((_, at) => lists[0][at]?.key !== lists[1][at]?.key);
    if (index >= 0) return { part, points: lists.map((list) => list[index]) };
  }
  return null;
}
