// The side panel. Names come from levels and manifests, so they only ever go into the page as text.

import { STYLES } from "./styles.js";
import { toGame } from "./vector.js";
/** @import { Crates } from "./crates.js" */
/** @import { Crowd } from "./crowd.js" */
/** @import { View } from "./renderer.js" */
/** @import { About, Problem, Scene } from "./server.js" */
/** @import { Trip } from "./trip.js" */

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const input = (id) => /** @type {HTMLInputElement} */ (element(id));

/** @type {(text: string, isError?: boolean) => void} */
export function showNotice(text, isError = false) {
  const notice = element("notice");
  if (notice.textContent !== text) notice.textContent = text;
  notice.classList.toggle("error", isError);
}

/** @param {About} about @param {(problem: Problem) => void} visit */
export function showAbout({ name, triangles, sectors, portals, problems }, visit) {
  document.title = `${name} · navbake`;
  element("name").textContent = name;
  const counts = Object.entries({ triangles, sectors, portals });
  element("counts").textContent = counts.map(([what, count]) => `${count.toLocaleString("en")} ${what}`).join(", ");
  const buttons = problems.map((problem) => {
    const button = document.createElement("button");
    button.textContent = `${problem.failed ? "Failed" : "Warning"}: ${problem.text}`;
    button.disabled = problem.position === null;
    button.classList.toggle("failed", problem.failed);
    button.addEventListener("click", () => visit(problem));
    return button;
  });
  element("problems").replaceChildren(...buttons);
}

/** @param {Trip} trip @param {About} about */
export function showTrip(trip, about) {
  const points = trip.ends.map((end) => toGame(end, about).map((n) => Number(n.toFixed(2))).join(", "));
  element("answer").textContent = trip.text;
  element("advice").textContent = trip.advice ? `Advice: ${trip.advice.message}` : "";
  element("apply").hidden = !trip.advice || about.manifest === null;
  element("ends").textContent = points.map((point, n) => `${["From", "To"][n]} ${point}`).join("\n");
}

/** @param {Crates} crates */
export function showCrates({ places, isPlacing, error }) {
  const placed = places.length > 0 ? `${places.length} placed. Drag one to move it, or right-click to remove it.` : "";
  element("crate-state").textContent = isPlacing ? "Click the level to place it. Esc cancels." : error || placed;
}

/** @param {Crowd} crowd @param {boolean} hasGoal */
export function showCrowd({ isRunning, isPaused, text, refusal }, hasGoal) {
  const texts = {
    "crowd-start": isRunning ? "Restart" : "Start",
    "crowd-pause": isPaused ? "Resume" : "Pause",
    "crowd-note": hasGoal ? "" : "none yet",
    "crowd-state": [refusal, text].filter(Boolean).join("\n"),
  };
  // This runs at every step, and replacing a button's text can lose a click on it.
  for (const [id, words] of Object.entries(texts)) if (element(id).textContent !== words) element(id).textContent = words;
  input("crowd-start").disabled = false;
  for (const id of ["crowd-pause", "crowd-stop"]) input(id).disabled = !isRunning;
}

/**
 * @param {Scene} scene @param {View} view @param {() => void} changed
 * @param {Record<string, string>} notes What to say beside a kind, in place of whether it is empty.
 */
export function showLayers(scene, view, changed, notes) {
  const kinds = new Set(scene.layers.map((layer) => layer.kind));
  const rows = Object.entries(STYLES).flatMap(([kind, { title, colour }]) => {
    const note = notes[kind] ?? (kinds.has(kind) ? "" : "none");
    return title ? [row({ key: kind, title, colour, note }, view.hidden, changed)] : [];
  });
  element("layers").replaceChildren(...rows);
}

/** @param {Scene} scene @param {View} view @param {() => void} changed */
export function showDoors(scene, view, changed) {
  const rows = scene.layers.flatMap(({ kind, name }) =>
    name === null ? [] : [row({ key: name, title: name, colour: STYLES[kind].colour, note: "" }, view.closed, changed)],
  );
  element("doors").replaceChildren(...rows);
}

/**
 * A tick box that keeps its key in `unticked` while it is off.
 * @param {{key: string, title: string, colour: number[], note: string}} what
 * @param {Set<string>} unticked @param {() => void} changed
 */
function row({ key, title, colour, note }, unticked, changed) {
  const box = Object.assign(document.createElement("input"), { type: "checkbox", value: key });
  box.checked = !unticked.has(key);
  box.addEventListener("change", () => {
    if (box.checked) unticked.delete(key);
    else unticked.add(key);
    changed();
  });
  const swatch = Object.assign(document.createElement("span"), { className: "swatch" });
  swatch.style.background = `color(srgb ${colour.slice(0, 3).join(" ")})`;
  const label = document.createElement("label");
  label.append(box, swatch, Object.assign(document.createElement("span"), { textContent: title }));
  label.append(Object.assign(document.createElement("span"), { className: "note", textContent: note }));
  return label;
}

/** Fits the slider to the level, and keeps its height if it was in use. @param {About} about @param {number} slice */
export function fitSlice({ heights, height }, slice) {
  const top = heights[1] + 2 * height;
  Object.assign(input("slice"), { min: heights[0], max: top, value: Math.min(slice, top) });
}

/** The height above which nothing is drawn. At its top, the slider cuts nothing. @param {About} about */
export function readSlice(about) {
  const { valueAsNumber: height, max } = input("slice");
  const isOff = height > Number(max) - about.height / 100;
  const axis = about.up === "z" ? 2 : 1;
  const text = `${"xyz"[axis]} ${toGame([0, height, 0], about)[axis].toFixed(1)}`;
  element("slice-height").textContent = isOff ? "off" : text;
  return isOff ? Infinity : height;
}
