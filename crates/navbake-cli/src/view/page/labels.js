// Text that is pinned to points of the level.

/** @import { Camera } from "./camera.js" */
/** @typedef {{text: string, look: string, position: import("./vector.js").Vector}} Label `look` is a CSS class. */

const GAP_PIXELS = 3;

/** @param {HTMLElement} holder @param {Label[]} labels @param {Camera} camera */
export function placeLabels(holder, labels, camera) {
  // Projecting reads the layout, so it is all done before anything is changed.
  const shown = labels.flatMap((label) => {
    const at = camera.project(label.position);
    return at ? [{ ...label, ...at }] : [];
  });
  while (holder.children.length > shown.length) holder.lastChild?.remove();
  while (holder.children.length < shown.length) holder.append(document.createElement("div"));
  shown.forEach(({ text, look, x, y }, n) => {
    const element = /** @type {HTMLElement} */ (holder.children[n]);
    if (element.textContent !== text) element.textContent = text;
    element.className = `label ${look}`;
    element.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px)`;
    element.style.removeProperty("--lift");
  });
  clearFlags(holder);
}

/** Lengthens the stalk of each label that would overlap a flag. @param {HTMLElement} holder */
function clearFlags(holder) {
  const all = /** @type {HTMLElement[]} */ (Array.from(holder.children));
  const flags = all.filter((element) => element.matches(".start, .goal"));
  if (flags.length === 0) return;
  const labels = [...flags, ...all.filter((element) => !flags.includes(element))];
  const boxes = labels.map((element) => element.getBoundingClientRect());
  boxes.forEach((box, n) => {
    const before = box.y;
    for (const flag of boxes.slice(0, Math.min(n, flags.length)).sort((a, b) => b.top - a.top)) {
      const overlaps = box.left < flag.right && flag.left < box.right && box.top < flag.bottom && flag.top < box.bottom;
      if (overlaps) box.y = flag.top - box.height - GAP_PIXELS;
    }
    labels[n].style.setProperty("--lift", `${before - box.y}px`);
  });
}
