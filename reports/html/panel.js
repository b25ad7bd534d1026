// The panel: the open cell, and beside it the same scenario on another harness.

const dialog = byId("details");
const panes = [...dialog.querySelectorAll(".pane")];
const CLOSED = { scenario: "", on: "", attempt: "", variant: "", beside: "", "beside-attempt": "" };
const ATTEMPT_NAMES = ["attempt", "beside-attempt"];
const unpacked = new Map();
let openCells = [];
let drawings = 0;

async function unpack(chunk) {
  const bytes = Uint8Array.from(atob(chunk.textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// The details of one attempt. Null if the page had no room for them.
async function detailsOf({ number }) {
  if (document.readyState === "loading") await new Promise((done) => addEventListener("DOMContentLoaded", done));
  const holds = ({ dataset }) => number >= dataset.first && number - dataset.first < dataset.count;
  const chunk = [...document.querySelectorAll(".chunk")].find(holds);
  if (!chunk) return null;
  if (!unpacked.has(chunk)) unpacked.set(chunk, unpack(chunk));
  const { texts, results } = await unpacked.get(chunk);
  const shared = (_, value) => (value?.$ === undefined ? value : texts[value.$]);
  return JSON.parse(results[number - chunk.dataset.first], shared);
}

function worstOf(options) {
  const cases = options.filter((option) => !option.twin);
  return ["fail", "error", "inconclusive", "skipped", "pass"].map((verdict) => cases.find((o) => o.verdict === verdict)).find(Boolean);
}

function variantsOf(result) {
  const option = (play, label, twin) => ({ play, twin, verdict: play.verdict, label, value: label });
  return (result?.plays ?? []).flatMap((play) => {
    const label = play.label ?? "scenario";
    return [option(play, label, false), ...(play.twin ? [option(play.twin, `twin of ${label}`, true)] : [])];
  });
}

const named = (options, value) => options.find((option) => option.value === value);

// The variant to show on both sides: the one asked for, or else one whose verdicts differ, or else the worst.
function chooseVariant(sides, asked) {
  const [own, others = []] = sides.map((side) => side.variants);
  const played = others.filter((option) => option.verdict !== "skipped");
  const differing = own.filter(({ value, verdict }) => verdict !== "skipped" && (named(played, value)?.verdict ?? verdict) !== verdict);
  return (named([...own, ...others], asked) ?? worstOf(differing) ?? worstOf(own) ?? worstOf(others))?.value;
}

// A row of buttons, each of which sets `name` in the address.
function drawChoices(name, options, chosen) {
  return options.length > 1 && element("div", "choices", options.map((option) => {
    const button = element("button", "control", badge(option.verdict), " ", option.label);
    button.dataset.choice = `${name} ${option.value}`;
    button.setAttribute("aria-pressed", option === chosen);
    button.addEventListener("click", () => go({ [name]: option.value }, { replace: true }));
    return button;
  }));
}

function drawSide({ cell, attempt, result, variants, variant }, index, sides) {
  return element("div", "",
    sides.length > 1 && element("h2", "side", badge(attempt.verdict), cell.name),
    drawChoices(ATTEMPT_NAMES[index], cell.attempts, attempt),
    result ? drawResult(result, attempt.verdict) : element("p", "notice", "The page had no room for these details. The run folder has them."),
    drawChoices("variant", variants, variant),
    variant && drawPlay(variant, result.reason));
}

function scrollToMarks() {
  for (const pane of panes) {
    const mark = pane.querySelector(".differs");
    for (let fold = mark?.closest("details"); fold; fold = fold.parentNode.closest("details")) fold.open = true;
    if (mark) pane.scrollTop += mark.getBoundingClientRect().top - pane.getBoundingClientRect().top - pane.clientHeight / 3;
  }
}

// Says where the two sides first differ, and marks that item of each. Call it before the sides are drawn.
function drawDifference(sides) {
  const idle = sides.find((side) => !side.variant?.play.steps.length);
  if (idle) return [`Nothing to compare: the page has no steps of this scenario on ${idle.cell.name}.`];
  const found = firstDifference(...sides.map((side) => side.variant.play));
  if (!found) return ["No difference in the checks, files, conversation and output that this page holds."];
  for (const each of found.points) if (each?.item) each.item.differs = true;
  const texts = excerpts(found.points.map((each) => each?.told ?? "(nothing more)"));
  const lines = sides.map((side, index) => element("div", "told", muted(`${side.cell.name}: `), texts[index]));
  return [element("b", "", `First difference, in ${found.part}`), ...lines];
}

async function drawSides(cells, wanted) {
  const mine = ++drawings;
  const sides = await Promise.all(cells.map(async (cell, index) => {
    const attempt = named(cell.attempts, wanted[ATTEMPT_NAMES[index]]) ?? worstOf(cell.attempts);
    const result = await detailsOf(attempt);
    return { cell, attempt, result, variants: variantsOf(result) };
  }));
  if (mine !== drawings) return; // The address changed meanwhile.
  const value = chooseVariant(sides, wanted.variant);
  for (const side of sides) side.variant = named(side.variants, value);
  if (sides.length > 1) byId("difference").replaceChildren(...drawDifference(sides));
  const { choice } = document.activeElement.dataset;
  const focusedPane = document.activeElement.closest(".pane");
  sides.forEach((side, index) => panes[index].replaceChildren(drawSide(side, index, sides)));
  // A pressed button has just been replaced, so the focus goes to its successor.
  if (choice) [...focusedPane.querySelectorAll("[data-choice]")].find((button) => button.dataset.choice === choice)?.focus();
  else scrollToMarks();
}

function drawHeading(row, [cell, beside]) {
  const others = row.cells.filter((other) => other !== cell);
  byId("heading").replaceChildren(badge(worstOf(cell.attempts).verdict), `${row.scenario} on ${cell.name}`, beside ? `, beside ${beside.name}` : "");
  byId("summary").textContent = row.node.cells[0].title;
  byId("beside").replaceChildren(new Option(beside ? "Show alone" : "Show beside…", ""),
    ...others.map((other) => new Option(`${other.name}: ${other.button.title}`, other.name, false, other === beside)));
  byId("beside").hidden = !others.length;
}

// Opens, changes or closes the panel, as the address says. Returns the results that it names and this report lacks.
function drawPanel(wanted) {
  const row = rows.find(({ scenario }) => scenario === wanted.scenario);
  const [cell, beside] = [wanted.on, wanted.beside].map((name) => row?.cells.find((each) => each.name === name));
  const cells = cell ? [cell, beside].filter(Boolean) : [];
  if (cells[0] !== openCells[0] || cells[1] !== openCells[1]) for (const part of [...panes, byId("difference")]) part.replaceChildren();
  const [last] = openCells;
  openCells = cells;
  if (!cell) {
    drawings++;
    dialog.close();
    // A panel that a link opened has no button to give the focus back to.
    if (last && !document.activeElement.closest("main")) last.button.focus();
    return wanted.scenario ? [`result for ${wanted.scenario} on ${wanted.on ?? "an unnamed harness"}`] : [];
  }
  drawHeading(row, cells);
  dialog.classList.toggle("two", Boolean(beside));
  if (!dialog.open) {
    dialog.showModal();
    panes[0].focus(); // so that the arrow keys scroll it
  }
  drawSides(cells, wanted);
  return wanted.beside && !beside ? [`result for ${wanted.scenario} on ${wanted.beside}`] : [];
}

byId("beside").addEventListener("input", ({ target }) => go({ beside: target.value, "beside-attempt": "" }));
byId("close").addEventListener("click", () => go(CLOSED));
dialog.addEventListener("cancel", () => go(CLOSED));

// A drag that selects text may begin or end outside the panel. Only a click that does both closes it.
let outside = false;
dialog.addEventListener("pointerdown", (event) => (outside = event.target === dialog));
dialog.addEventListener("pointerup", (event) => (outside &&= event.target === dialog));
dialog.addEventListener("click", (event) => outside && event.target === dialog && go(CLOSED));
