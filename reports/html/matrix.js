// The matrix: its filters and its keys.

const matrix = byId("matrix");
const filters = [...byId("filters").querySelectorAll("[name]")];
const columns = [...matrix.querySelectorAll("thead [data-name]")];

const attemptsOf = (button) => button.dataset.attempts.split(" ").map((word) => {
  const [number, verdict, attempt] = word.split(":");
  return { number: Number(number), verdict, value: attempt, label: `attempt ${attempt}` };
});

const rows = [...matrix.querySelectorAll("tr[data-scenario]")].map((node) => ({
  node,
  scenario: node.dataset.scenario,
  family: node.parentNode.dataset.family,
  text: `${node.dataset.scenario} ${node.parentNode.dataset.family} ${node.cells[0].textContent}`.toLowerCase(),
  tags: JSON.parse(node.dataset.tags),
  cells: [...node.querySelectorAll("button")].map((button) => {
    const { name, harness } = columns[button.parentNode.cellIndex - 1].dataset;
    return { button, name, harness, attempts: attemptsOf(button) };
  }),
}));
let shownRows = [];
let tabStop = null;

// The matrix is one stop for Tab; arrows move within it.
function setTabStop(button) {
  if (tabStop) tabStop.tabIndex = -1;
  tabStop = button;
  if (tabStop) tabStop.tabIndex = 0;
}

// Sets the controls from the address. Returns the filters whose values this report does not have, which are ignored.
function setFilters(wanted) {
  const unknown = [];
  for (const control of filters) {
    const value = wanted[control.name] ?? "";
    if (control.type === "checkbox") control.checked = Boolean(value);
    else if (control.value !== value) control.value = value;
    if (control.selectedIndex === -1) {
      unknown.push(`${control.name} “${value}”`);
      control.value = "";
    }
  }
  return unknown;
}

const valueOf = (control) => (control.type !== "checkbox" || control.checked ? control.value : "");

function showColumns(harness) {
  columns.forEach((column, index) => {
    const hidden = Boolean(harness) && column.dataset.harness !== harness;
    if (column.hidden !== hidden) for (const row of matrix.rows) row.cells[index + 1].hidden = hidden;
  });
}

function applyFilters() {
  const { text, family, harness, verdict, baseline, tag, differ } = Object.fromEntries(filters.map((c) => [c.name, valueOf(c)]));
  // CI prints `PACK/ID on HARNESS`, and people paste all of it.
  const words = text.toLowerCase().replace(/(\/\S+) on .*/, "$1").split(/\s+/);
  const isWanted = (cell) => (!harness || cell.harness === harness)
    && (!verdict || cell.attempts.some((attempt) => attempt.verdict === verdict))
    && (!baseline || cell.button.classList.contains(baseline));
  for (const row of rows) {
    const wanted = words.every((word) => row.text.includes(word))
      && (!family || row.family === family)
      && (!tag || row.tags.includes(tag))
      && (!differ || "differs" in row.node.dataset)
      && row.cells.some(isWanted);
    if (row.node.hidden === wanted) row.node.hidden = !wanted;
  }
  showColumns(harness);
  shownRows = rows.map((row) => row.node).filter((node) => !node.hidden);
  const families = new Set(shownRows.map((node) => node.parentNode));
  for (const body of matrix.tBodies) body.hidden = !families.has(body);
  byId("shown").textContent = `${shownRows.length} of ${rows.length} shown`;
  if (!tabStop || tabStop.closest("[hidden]")) setTabStop(shownRows[0]?.querySelector("td:not([hidden]) button"));
}

function neighbour(button, key) {
  const cell = button.parentNode;
  const across = [...cell.parentNode.cells].filter((other) => !other.hidden);
  const down = shownRows.map((row) => row.cells[cell.cellIndex]);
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

byId("filters").addEventListener("input", ({ target }) => {
  // A search is one step for Back, however many letters it has.
  go({ [target.name]: valueOf(target) }, { replace: target.name === "text" && "text" in address() && target.value !== "" });
});
matrix.addEventListener("focusin", (event) => setTabStop(event.target));
matrix.addEventListener("keydown", (event) => {
  const next = !event.altKey && !event.metaKey && neighbour(event.target, event.key);
  if (!next) return;
  event.preventDefault();
  next.focus();
});
