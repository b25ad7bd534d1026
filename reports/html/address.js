// Keeps the filters and the open cell after the URL's `#`. The page is drawn from there, so links, reloads and Back work.

const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

// Changes the address, and draws the page again. An empty value removes its name. With `replace`, Back skips this change.
function go(changes, { replace = false } = {}) {
  const url = new URL(location.href);
  const entries = Object.entries({ ...address(), ...changes }).filter(([, value]) => value);
  url.hash = String(new URLSearchParams(entries)).replaceAll("%2F", "/").replaceAll("%40", "@");
  if (url.href !== location.href) history[replace ? "replaceState" : "pushState"](null, "", url);
  drawPage();
}
