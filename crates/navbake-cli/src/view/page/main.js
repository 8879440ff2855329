// Joins the parts of the page, and keeps it in step with the latest bake.

import { Camera } from "./camera.js";
import { attachControls } from "./controls.js";
import { Crates } from "./crates.js";
import { Crowd } from "./crowd.js";
import { placeLabels } from "./labels.js";
import * as panel from "./panel.js";
import { pick } from "./pick.js";
import { Renderer } from "./renderer.js";
import { fetchScene, fetchStatus, fetchUnreached, messageOf } from "./server.js";
import { UNIT } from "./styles.js";
import { Trip } from "./trip.js";
import { poseAt } from "./units.js";
import { add, pointAt, subtract } from "./vector.js";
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

addEventListener("error", (event) => panel.showNotice(event.message, true));

export const camera = new Camera(/** @type {HTMLCanvasElement} */ (panel.element("view")));
/** @type {Scene | null} */
export let scene = null;
let renderer = new Renderer(camera);
/** @type {import("./renderer.js").View} */
const view = { slice: Infinity, cull: true, hidden: new Set(), closed: new Set() };
const crates = new Crates(
  () => /** @type {Scene} */ (scene).about,
  showCrates,
  () => {
    showCrates();
    trip.set(trip.ends);
  },
);
const blocks = () => ({ closed: [...view.closed], crates: crates.places });
const trip = new Trip(blocks, () => {
  if (scene) panel.showTrip(trip, scene.about);
  showCrowd();
});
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
  renderer.draw(about, [...shown, ...crates.layers, ...trip.layers], units, view);

  const labels = nameLabels(scene);
  trip.ends.forEach((position, n) => labels.push({ position, text: ["Start", "Goal"][n], look: ["start", "goal"][n] }));
  for (const { position, hint } of poses) {
    labels.push({ position: add(position, [0, about.height, 0]), text: hint, look: "hint" });
  }
  if (trip.obstacle) labels.push({ ...trip.obstacle, look: "obstacle" });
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
  scene = next;
  visited = null;

  const names = new Set(next.layers.map((layer) => layer.name));
  for (const name of view.closed) if (!names.has(name)) view.closed.delete(name);
  panel.showAbout(about, visit);
  panel.showDoors(next, view, () => trip.set(trip.ends));
  panel.fitSlice(about, view.slice + shift[1]);
  readView();
  trip.ends = trip.ends.map((end) => add(end, shift));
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
      const { version, baking, error } = await fetchStatus();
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
  pointAt(x, y) {
    const surface = scene?.layers.find((layer) => layer.kind === (view.hidden.has("level") ? "sectors" : "level"));
    return surface ? pick(surface.points, camera.ray(x, y), { ...view, cull: view.cull && surface.kind === "level" }) : null;
  },
  grip(x, y) {
    const held = crates.isPlacing ? -1 : crates.under(camera.ray(x, y));
    if (held < 0) return null;
    return {
      moveTo: (point) => crates.set(crates.places.map((place, n) => (n === held ? point : place))),
      remove: () => crates.set(crates.places.filter((_, n) => n !== held)),
    };
  },
  click(point, movesGoal) {
    if (crates.isPlacing) return crates.set([...crates.places, point]);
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
panel.element("crate-add").addEventListener("click", () => {
  crates.isPlacing = !crates.isPlacing;
  showCrates();
});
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
