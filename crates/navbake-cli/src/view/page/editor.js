// Turns clicks and drags into edits of the manifest. The server keeps the edits, and bakes after each.

import { boxesAt } from "./boxes.js";
import { messageOf, sendEdit } from "./server.js";
import { add, subtract, toGame, toPage } from "./vector.js";
/** @import { Grip } from "./controls.js" */
/** @import { Label } from "./labels.js" */
/** @import { About, Advice, Entry, Layer } from "./server.js" */
/** @import { Vector } from "./vector.js" */

/** @typedef {"seed" | "portal" | "area" | "reaches" | "never-reaches"} Tool */
/** @typedef {{name: string, action: string, twoWay: boolean, cost: number}} Details */
/** @typedef {{entry: Entry, keys: string[], position: Vector, text: string}} Handle It moves the places with these keys. */

/** What each tool asks for, click by click. @type {Record<Tool, string[]>} */
const PROMPTS = {
  seed: ["Click the ground for the seed."],
  portal: ["Click where the portal is entered.", "Now click where it comes out."],
  area: ["Click one corner of the area.", "Now click the opposite corner."],
  reaches: ["Click the start.", "Now click the place that must be reached."],
  "never-reaches": ["Click the start.", "Now click the place that must never be reached."],
};
const TITLES = { seeds: "Seed", portal: "Portal", area: "Area", expect: "Expectation" };
/** A handle's side, in agent radii, and its height, in agent heights. */
const HANDLE_SIZE = [1.6, 0.45];
/** A new area reaches this many agent heights above and below its corners. */
const AREA_HEIGHTS = 0.25;
/** Points are written to about this share of the agent's radius. */
const PRECISION = 1 / 30;

/** @param {Entry} entry */
export const titleOf = ({ list, name }) => (name === null ? TITLES[list] : `${TITLES[list]} ${name}`);

export class Editor {
  /** @type {Tool | null} */
  tool = null;
  /** @type {Handle[]} */
  handles = [];
  /** @type {Layer[]} */
  layers = [];
  error = "";
  /** The tool's clicks so far, in the game's axes. @type {Vector[]} */
  #clicks = [];

  /** @param {() => About} about @param {() => Details} details @param {() => void} changed */
  constructor(about, details, changed) {
    this.about = about;
    this.details = details;
    this.changed = changed;
  }

  get prompt() {
    return this.tool ? `${PROMPTS[this.tool][this.#clicks.length]} Esc cancels.` : "";
  }

  get handleSize() {
    return [HANDLE_SIZE[0] * this.about().radius, HANDLE_SIZE[1] * this.about().height];
  }

  /** @returns {Label[]} */
  get labels() {
    const lift = this.handleSize[1];
    return this.handles.map(({ position, text }) => ({ position: add(position, [0, lift, 0]), text, look: "handle" }));
  }

  /** Makes the handles of a new bake, or none. @param {boolean} isShown */
  refresh(isShown) {
    this.handles = isShown ? (this.about().manifest?.entries ?? []).flatMap((entry) => this.#handlesOf(entry)) : [];
    this.#draw();
  }

  /** @param {Tool | null} tool */
  choose(tool) {
    this.tool = tool;
    this.#clicks = [];
    this.#draw();
  }

  /** @param {Vector} point */
  click(point) {
    const { tool } = this;
    const ends = (this.#clicks = [...this.#clicks, this.#rounded(toGame(point, this.about()))]);
    if (tool === null || ends.length < PROMPTS[tool].length) return this.#draw();
    const { name, action, twoWay, cost } = this.details();
    this.choose(null);
    if (tool === "seed") this.edit({ do: "add-seed", at: ends[0] });
    else if (tool === "portal") this.edit({ do: "add-portal", name, action, ends, two_way: twoWay });
    else if (tool === "area") this.edit({ do: "add-area", name, corners: this.#boxRound(ends), cost });
    else this.edit({ do: "add-expectation", name, ends, reaches: tool === "reaches" });
  }

  /** @param {number} number Which handle. @returns {Grip} */
  grip(number) {
    const handle = this.handles[number];
    const { entry, keys, position } = handle;
    const finish = () => {
      const about = this.about();
      const shift = subtract(toGame(handle.position, about), toGame(position, about));
      const moved = entry.places.filter(([key]) => keys.includes(key));
      const places = Object.fromEntries(moved.map(([key, at]) => [key, this.#rounded(add(at, shift))]));
      this.edit({ do: "move", list: entry.list, identity: entry.identity, places });
    };
    /** @param {Vector} point */
    const moveTo = (point) => {
      handle.position = point;
      this.#draw();
    };
    return { place: position, moveTo, finish, remove: () => this.remove(entry) };
  }

  /** @param {Entry} entry */
  remove({ list, identity }) {
    this.edit({ do: "remove", list, identity });
  }

  /** @param {Advice} advice */
  apply({ agent, portal, seed }) {
    if (agent) this.edit({ do: "set-agent", values: agent });
    if (portal) this.edit({ do: "add-portal", name: "", action: "climb", ends: portal, two_way: false });
    if (seed) this.edit({ do: "add-seed", at: seed });
  }

  /** @param {object} edit */
  edit(edit) {
    return this.send("edit", edit);
  }

  /** @param {"edit" | "undo" | "save"} order @param {object} edit */
  async send(order, edit = {}) {
    this.error = await sendEdit(order, edit).then(() => "", messageOf);
    this.changed();
  }

  /** A box has a handle at two corners, and one in its middle that moves all of it. @param {Entry} entry @returns {Handle[]} */
  #handlesOf(entry) {
    const text = titleOf(entry);
    const handles = entry.places.map(([key, at]) => {
      const role = key.replace("_", " ");
      return { entry, keys: [key], position: toPage(at, this.about()), text: role ? `${text}: ${role}` : text };
    });
    if (entry.list !== "area" || handles.length < 2) return handles;
    const middle = add(handles[0].position, subtract(handles[1].position, handles[0].position), 0.5);
    for (const corner of handles) Object.assign(corner, { text: "", position: [corner.position[0], middle[1], corner.position[2]] });
    return [...handles, { entry, keys: ["min", "max"], position: middle, text }];
  }

  /** @param {Vector[]} corners */
  #boxRound(corners) {
    const about = this.about();
    const [low, high] = corners.map((corner) => toPage(corner, about)).sort((a, b) => a[1] - b[1]);
    const spare = AREA_HEIGHTS * about.height;
    return [add(low, [0, -spare, 0]), add(high, [0, spare, 0])].map((corner) => this.#rounded(toGame(corner, about)));
  }

  /** @param {Vector} point */
  #rounded(point) {
    const digits = Math.max(0, Math.round(-Math.log10(PRECISION * this.about().radius)));
    return point.map((along) => Number(along.toFixed(digits)));
  }

  #draw() {
    const clicks = this.#clicks.map((click) => toPage(click, this.about()));
    const places = [...this.handles.map((handle) => handle.position), ...clicks];
    this.layers = [{ kind: "handles", name: null, points: boxesAt(places, this.handleSize) }];
    this.changed();
  }
}
