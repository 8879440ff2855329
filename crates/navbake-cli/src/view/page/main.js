// Joins the parts of the page, and keeps it in step with the latest bake.

import { Camera } from "./camera.js";
import { attachControls } from "./controls.js";
import { Crates } from "./crates.js";
import { Crowd } from "./crowd.js";
import * as editPanel from "./edit-panel.js";
import { Editor } from "./editor.js";
import { placeLabels } from "./labels.js";
import * as panel from "./panel.js";
import { Pointing } from "./pointing.js";
import { Renderer } from "./renderer.js";
import { fetchScene, fetchStatus, fetchUnreached, messageOf } from "./server.js";
import { UNIT } from "./styles.js";
import { Trip } from "./trip.js";
import { poseAt } from "./units.js";
import { add, pointAt, subtract, toGame, toPage } from "./vector.js";
/** @import { Label } from "./labels.js" */
/** @import { Scene } from "./server.js" */

const POLL_MILLISECONDS = 400;
/** How far a notch of the wheel moves the slice, in agent heights. */
const SLICE_NOTCH = 0.25;
/** With more names than this, only closed ones are labelled. */
const MOST_LABELS = 40;
/** How far from a problem the camera stops, in agent heights. */
const VISIT_HEIGHTS = 14;
/** The kinds of layer that crates do not change. */
const UNCARVED = ["level", "unreached"];
/** The key under which the two ends outlast a reload of the page, in the game's axes. */
const STORED_ENDS = "ends";

addEventListener("error", (event) => panel.showNotice(event.message, true));

export const camera = new Camera(/** @type {HTMLCanvasElement} */ (panel.element("view")));
/** @type {Scene | null} */
export let scene = null;
let renderer = new Renderer(camera);
/** @type {import("./renderer.js").View} */
const view = { slice: Infinity, cull: true, hidden: new Set(), closed: new Set() };
export const crates = new Crates(
  () => /** @type {Scene} */ (scene).about,
  showCrates,
  () => {
    showCrates();
    trip.set(trip.ends);
  },
);
const blocks = () => ({ closed: [...view.closed], crates: crates.places });
const trip = new Trip(blocks, () => {
  const about = scene?.about;
  if (!about) return;
  panel.showTrip(trip, about);
  sessionStorage.setItem(STORED_ENDS, JSON.stringify(trip.ends.map((end) => toGame(end, about))));
  showCrowd();
});
const pointing = new Pointing(camera, view, () => scene);
const editor = new Editor(() => /** @type {Scene} */ (scene).about, editPanel.details, showEditor);
let unsaved = 0;
export const crowd = new Crowd(crowdOrders, showCrowd);
let isDrawDue = false;
/** The warning or failure that was last clicked. @type {import("./server.js").Problem | null} */
let visited = null;

/** Flies to a problem, and slices off what would hide it. @param {import("./server.js").Problem} problem */
function visit(problem) {
  if (!scene || !problem.position) return;
  visited = problem;
  panel.input("slice").valueAsNumber = problem.position[1] + scene.about.height;
  readView();
  camera.flyTo(problem.position, VISIT_HEIGHTS * scene.about.height, redraw);
}

/** A crowd cannot be started before there is a scene. */
function crowdOrders() {
  const goal = panel.input("crowd-send").checked ? trip.ends[1] : null;
  return { about: /** @type {Scene} */ (scene).about, goal: goal ?? null, ...blocks() };
}

function showCrates() {
  panel.showCrates(crates);
  redraw();
}

function showEditor() {
  editPanel.showState(editor, unsaved);
  redraw();
}

function applyAdvice() {
  if (!trip.advice) return;
  panel.element("editor").setAttribute("open", "");
  editor.apply(trip.advice);
}

/** At most one thing is being placed. @param {import("./editor.js").Tool | "crate" | null} tool */
function choose(tool) {
  if (!scene) return;
  crates.isPlacing = tool === "crate";
  editor.choose(tool === "crate" ? null : tool);
  showCrates();
}

function showCrowd() {
  if (scene) panel.showCrowd(crowd, trip.ends.length === 2);
  redraw();
}

function redraw() {
  if (!isDrawDue) requestAnimationFrame(draw);
  isDrawDue = true;
}

/** @param {number} now */
function draw(now) {
  isDrawDue = false;
  if (!scene || renderer.gl.isContextLost()) return;
  const { about, layers } = scene;
  const shown = crates.carved ? [...layers.filter(({ kind }) => UNCARVED.includes(kind)), ...crates.carved] : layers;
  const poses = trip.walk ? [poseAt(trip.walk, (now - trip.began) / 1000, about.height)] : [];
  const units = [...poses.map((pose) => ({ ...pose, colour: UNIT })), ...crowd.unitsAt(now)];
  renderer.draw(about, [...shown, ...crates.layers, ...editor.layers, ...trip.layers], units, view);

  const handleLabels = editor.labels.filter(({ text, position }) => text !== "" && position[1] <= view.slice);
  const labels = editor.handles.length > 0 && handleLabels.length <= MOST_LABELS ? handleLabels : nameLabels(scene);
  trip.ends.forEach((position, n) => labels.push({ position, text: ["Start", "Goal"][n], look: ["start", "goal"][n] }));
  for (const { position, hint } of poses) {
    labels.push({ position: add(position, [0, about.height, 0]), text: hint, look: "hint" });
  }
  if (trip.obstacle) {
    const { text, position, advice } = trip.obstacle;
    const offer = about.manifest && advice ? `\nClick to apply: ${advice.message}` : "";
    labels.push({ position, text: text + offer, look: offer ? "obstacle advised" : "obstacle" });
  }
  if (visited?.position) labels.push({ text: visited.text, position: visited.position, look: "problem" });
  placeLabels(panel.element("labels"), labels, camera);
  if (poses.length > 0 || (crowd.isRunning && !crowd.isPaused)) redraw();
}

/** @type {(scene: Scene) => Label[]} */
function nameLabels({ layers }) {
  const isCrowded = layers.filter((layer) => layer.name !== null).length > MOST_LABELS;
  return layers.flatMap(({ kind, name, points }) => {
    if (name === null || view.hidden.has(kind) || points[1] > view.slice) return [];
    const isClosed = view.closed.has(name);
    return isCrowded && !isClosed ? [] : [{ text: name, look: isClosed ? "closed" : "", position: pointAt(points, 0) }];
  });
}

function readView() {
  if (scene) view.slice = panel.readSlice(scene.about);
  view.cull = panel.input("cull").checked;
  redraw();
}

/** Swaps in a new bake. The camera, slice, doors, crates, ends and crowd stay where they were in the game. @param {Scene} next */
function show(next) {
  const { about } = next;
  const shift = subtract((scene ?? next).about.centre, about.centre);
  camera.size = Math.hypot(...about.extent) + about.height;
  if (scene) camera.target = add(camera.target, shift);
  else camera.frame(about.extent);
  /** @type {import("./vector.js").Vector[]} */
  const storedEnds = JSON.parse(sessionStorage.getItem(STORED_ENDS) ?? "[]");
  trip.ends = scene ? trip.ends.map((end) => add(end, shift)) : storedEnds.map((end) => toPage(end, about));
  scene = next;
  visited = null;

  const names = new Set(next.layers.map((layer) => layer.name));
  for (const name of view.closed) if (!names.has(name)) view.closed.delete(name);
  panel.showAbout(about, visit);
  panel.showDoors(next, view, () => trip.set(trip.ends));
  panel.fitSlice(about, view.slice + shift[1]);
  readView();
  editPanel.showManifest(about, editor);
  editor.refresh(editPanel.isOpen());
  crates.set(crates.places.map((place) => add(place, shift)));
  crowd.shift(shift);
  addUnreached(next);
}

/** This takes a second bake, so it comes after the rest. @param {Scene} owner */
async function addUnreached(owner) {
  panel.showLayers(owner, view, redraw, { unreached: "baking…" });
  /** @type {Record<string, string>} */
  const notes = {};
  try {
    owner.layers.push(...(await fetchUnreached()));
  } catch (error) {
    notes.unreached = "failed";
    const text = `ground not reached is not shown: ${messageOf(error)}`;
    owner.about.problems.push({ text, position: null, failed: false });
  }
  if (owner !== scene) return;
  panel.showAbout(owner.about, visit);
  panel.showLayers(owner, view, redraw, notes);
  redraw();
}

async function followBakes() {
  for (let shown = 0; ; await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS))) {
    try {
      const status = await fetchStatus();
      const { version, baking, error } = status;
      unsaved = status.unsaved;
      editPanel.showState(editor, unsaved);
      if (version > 0 && version !== shown) show(await fetchScene());
      shown = version;
      if (error && !baking) panel.showNotice(scene ? `${error}\n\nThis is the last good bake.` : error, true);
      else panel.showNotice(baking || !scene ? "Baking…" : "");
    } catch (error) {
      shown = 0;
      panel.showNotice(`navbake view does not answer: ${messageOf(error)}`, true);
    }
  }
}

/** @param {{yaw?: number, pitch?: number}} angles */
function frame(angles) {
  if (scene) Object.assign(camera, angles).frame(scene.about.extent);
  redraw();
}

attachControls(camera, {
  redraw,
  pointAt: (x, y) => pointing.pointAt(x, y),
  floorAt: (x, y) => pointing.floorAt(x, y),
  grip(x, y) {
    if (!scene || crates.isPlacing || editor.tool) return null;
    const handle = pointing.boxAt(editor.handles.map(({ position }) => position), editor.handleSize, x, y);
    if (handle >= 0) return editor.grip(handle);
    const crate = pointing.boxAt(crates.places, scene.about.crate, x, y);
    return crate < 0 ? null : crates.grip(crate);
  },
  click(x, y, movesGoal) {
    const point = crates.isPlacing || editor.tool ? pointing.floorAt(x, y) : pointing.pointAt(x, y);
    if (!point) return;
    if (crates.isPlacing) return crates.set([...crates.places, point]);
    if (editor.tool) return editor.click(point);
    visited = null;
    const keepsStart = trip.ends.length === 1 || (movesGoal && trip.ends.length === 2);
    trip.set(keepsStart ? [trip.ends[0], point] : [point]);
  },
  moveSlice(notches) {
    panel.input("slice").valueAsNumber += notches * SLICE_NOTCH * (scene?.about.height ?? 0);
    readView();
  },
});
for (const id of ["slice", "cull"]) panel.element(id).addEventListener("input", readView);
panel.element("swap").addEventListener("click", () => trip.set([...trip.ends].reverse()));
panel.element("clear").addEventListener("click", () => trip.set([]));
panel.element("crate-add").addEventListener("click", () => choose(crates.isPlacing ? null : "crate"));
addEventListener("keydown", (event) => event.key === "Escape" && choose(null));
editPanel.attach(editor, choose);
panel.element("editor").addEventListener("toggle", () => scene && editor.refresh(editPanel.isOpen()));
for (const id of ["apply", "labels"]) panel.element(id).addEventListener("click", applyAdvice);
panel.element("crate-clear").addEventListener("click", () => crates.set([]));
panel.element("crowd").addEventListener("submit", (event) => {
  event.preventDefault();
  crowd.start(panel.input("crowd-count").valueAsNumber);
});
panel.element("crowd-pause").addEventListener("click", () => {
  crowd.isPaused = !crowd.isPaused;
  showCrowd();
});
panel.element("crowd-stop").addEventListener("click", () => crowd.stop());
panel.element("frame").addEventListener("click", () => frame({}));
panel.element("top").addEventListener("click", () => frame({ yaw: 0, pitch: Math.PI / 2 }));
// A browser gives a lost context back only if it is asked to, and then with nothing in it.
camera.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
camera.canvas.addEventListener("webglcontextrestored", () => {
  renderer = new Renderer(camera);
  redraw();
});
addEventListener("resize", redraw);
followBakes();
