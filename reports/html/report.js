// The matrix: its filters and keys, and the opening of a cell.

const byId = (id) => document.getElementById(id);
const [matrix, dialog] = [byId("matrix"), byId("details")];

// The page's policy forbids style attributes, so sizes and shades are set here.
for (const part of document.querySelectorAll("[data-grow]")) part.style.flexGrow = part.dataset.grow;
for (const cell of document.querySelectorAll("[data-heat]")) cell.style.setProperty("--heat", cell.dataset.heat);

const attemptsOf = (button) => button.dataset.attempts.split(" ").map((word) => {
  const [number, verdict, attempt] = word.split(":");
  return { number: Number(number), verdict, label: `attempt ${attempt}` };
});

const rows = [...matrix.querySelectorAll("tr[data-tags]")].map((node) => ({
  node,
  text: node.cells[0].textContent.toLowerCase(),
  tags: node.dataset.tags.split(" "),
  verdicts: [...node.querySelectorAll("button")].map((button) => button.dataset.attempts).join(" "),
}));
let shownRows = [];
let tabStop = null;

// The matrix is one stop for Tab; arrows move within it.
function setTabStop(button) {
  if (tabStop) tabStop.tabIndex = -1;
  tabStop = button;
  if (tabStop) tabStop.tabIndex = 0;
}

function filter() {
  const words = byId("text").value.toLowerCase().split(/\s+/);
  const [family, tag, differ] = [byId("family").value, byId("tag").value, byId("differ").checked];
  const verdict = byId("verdict").value && byId("verdict").selectedOptions[0].text;
  for (const row of rows) {
    const wanted = words.every((word) => row.text.includes(word))
      && (!family || row.node.parentNode.dataset.family === family)
      && (!tag || row.tags.includes(tag))
      && row.verdicts.includes(verdict)
      && (!differ || "differs" in row.node.dataset);
    if (row.node.hidden === wanted) row.node.hidden = !wanted;
  }
  shownRows = rows.map((row) => row.node).filter((node) => !node.hidden);
  const families = new Set(shownRows.map((node) => node.parentNode));
  for (const body of matrix.tBodies) body.hidden = !families.has(body);
  byId("shown").textContent = `${shownRows.length} of ${rows.length} shown`;
  setTabStop(shownRows[0]?.querySelector("button"));
}

function neighbour(button, key) {
  const cell = button.parentNode;
  const [across, down] = [[...cell.parentNode.cells], shownRows.map((row) => row.cells[cell.cellIndex])];
  const [x, y] = [across.indexOf(cell), down.indexOf(cell)];
  const candidates = {
    ArrowRight: () => across.slice(x + 1),
    ArrowLeft: () => across.slice(0, x).reverse(),
    ArrowDown: () => down.slice(y + 1),
    ArrowUp: () => down.slice(0, y).reverse(),
    Home: () => across,
    End: () => across.reverse(),
    PageDown: () => down.slice(y, y + 21).reverse(),
    PageUp: () => down.slice(Math.max(0, y - 20), y + 1),
  }[key]?.();
  return candidates && (candidates.find((other) => other.querySelector("button")) ?? cell).querySelector("button");
}

const opened = new Map();

async function unpack(chunk) {
  const bytes = Uint8Array.from(atob(chunk.textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function drawAttempt({ number, verdict }) {
  if (document.readyState === "loading") await new Promise((done) => addEventListener("DOMContentLoaded", done));
  const holds = ({ dataset }) => number >= dataset.first && number - dataset.first < dataset.count;
  const chunk = [...document.querySelectorAll(".chunk")].find(holds);
  if (!chunk) return element("p", "notice", "The page had no room for these details. The run folder has them.");
  if (!opened.has(chunk)) opened.set(chunk, unpack(chunk));
  const { texts, results } = await opened.get(chunk);
  const shared = (_, value) => (value?.$ === undefined ? value : texts[value.$]);
  return drawResult(JSON.parse(results[number - chunk.dataset.first], shared), verdict);
}

function openCell(button) {
  const attempts = attemptsOf(button);
  const worst = worstOf(attempts);
  const row = button.closest("tr");
  const column = matrix.tHead.rows[0].cells[button.parentNode.cellIndex];
  const name = button.dataset.name ?? `${row.querySelector(".id").textContent} on ${column.dataset.name}`;
  const summary = row.cells[0].title;
  byId("heading").replaceChildren(badge(attempts[worst].verdict), name);
  byId("content").replaceChildren(element("div", "", summary && element("p", "", summary), choices(attempts, worst, drawAttempt)));
  dialog.showModal();
  byId("content").focus(); // so that the arrow keys scroll it
  byId("content").scrollTop = 0;
}

byId("filters").addEventListener("input", filter);
byId("close").addEventListener("click", () => dialog.close());
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
matrix.addEventListener("focusin", (event) => setTabStop(event.target));
matrix.addEventListener("keydown", (event) => {
  const next = !event.altKey && !event.metaKey && neighbour(event.target, event.key);
  if (!next) return;
  event.preventDefault();
  next.focus();
});
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-attempts]");
  if (button) openCell(button);
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || dialog.open || event.target === byId("text")) return;
  event.preventDefault();
  byId("text").focus();
});
filter();
