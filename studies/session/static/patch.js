// Updates a part of the page in place. Nodes that stay keep their focus, their selection and how far they are scrolled.

// Two nodes stand for the same thing if they have the same tag and the same `data-key`, if any.
const matches = (old, fresh) => old.nodeName === fresh.nodeName && old.dataset?.key === fresh.dataset?.key;

function update(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType === Node.TEXT_NODE) return old.replaceWith(fresh);
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    // The page's policy forbids setting `style` as an attribute.
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  patch(old, [...fresh.childNodes]);
}

// Makes the children of `parent` equal to `nodes`. No node that stays is moved, since that would take its focus.
export function patch(parent, nodes) {
  const left = [...parent.childNodes];
  for (const fresh of nodes) {
    const index = left.findIndex((old) => matches(old, fresh));
    if (index < 0) {
      parent.insertBefore(fresh, left[0] ?? null);
      continue;
    }
    for (const gone of left.splice(0, index)) gone.remove();
    update(left.shift(), fresh);
  }
  for (const gone of left) gone.remove();
}
