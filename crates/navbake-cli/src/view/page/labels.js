// Text that is pinned to points of the level.

/** @import { Camera } from "./camera.js" */
/** @typedef {{text: string, look: string, position: import("./vector.js").Vector}} Label `look` is a CSS class. */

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
  });
}
