// Draws the page from its address, at the start and whenever the address changes.

function drawPage() {
  const wanted = address();
  const unknown = setFilters(wanted);
  applyFilters();
  unknown.push(...drawPanel(wanted));
  byId("unknown").textContent = `The link names what this report does not have: ${unknown.join("; ")}.`;
  byId("unknown").hidden = !unknown.length;
}

// The page's policy forbids style attributes, so sizes and shades are set here.
for (const part of document.querySelectorAll("[data-grow]")) part.style.flexGrow = part.dataset.grow;
for (const cell of document.querySelectorAll("[data-heat]")) cell.style.setProperty("--heat", cell.dataset.heat);

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-attempts], [data-on]");
  if (!button) return;
  const on = button.dataset.on ?? columns[button.parentNode.cellIndex - 1].dataset.name;
  go({ ...CLOSED, scenario: button.closest("[data-scenario]").dataset.scenario, on });
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || dialog.open || event.target === byId("text")) return;
  event.preventDefault();
  byId("text").focus();
});
addEventListener("popstate", drawPage);
drawPage();
