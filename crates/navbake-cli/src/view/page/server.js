// What the page asks of navbake, and the shapes of the answers.

/** @import { Vector } from "./vector.js" */
/** @typedef {{version: number, baking: boolean, error: string | null, unsaved: number}} Status */
/** @typedef {{kind: string, name: string | null, points: Float32Array}} Layer */
/**
 * @typedef {object} About
 * @property {string} name
 * @property {number} version Which good bake this is.
 * @property {"y" | "z" | "-y"} up The game's up axis.
 * @property {Vector} centre The page's origin, in the game's units with Y up.
 * @property {Vector} extent Half the size of the map.
 * @property {number} radius The agent's.
 * @property {number} height The agent's.
 * @property {[number, number]} crate A crate's side and height.
 * @property {number} triangles
 * @property {number} sectors
 * @property {number} portals
 * @property {[number, number]} heights The level's lowest and highest.
 * @property {Problem[]} problems
 * @property {{agent: Record<string, number>, entries: Entry[]} | null} manifest What there is to edit.
 */
/**
 * @typedef {object} Entry
 * @property {"seeds" | "portal" | "area" | "expect"} list
 * @property {string} identity
 * @property {string | null} name
 * @property {[string, Vector][]} places Each with its key, in the game's axes.
 */
/** @typedef {{message: string, agent?: Record<string, number>, portal?: Vector[], seed?: Vector}} Advice In the game's axes. */
/** @typedef {{text: string, position: Vector | null, failed: boolean}} Problem A broken expectation, or a warning. */
/** @typedef {{text: string, seed: Vector | null, covered: boolean}} Stray A click that is off the map. Its seed is in the game's axes. */
/** @typedef {{about: About, layers: Layer[]}} Scene */
/** @typedef {{ends: Vector[], closed: string[], crates: Vector[]}} Question */
/** @typedef {{position: Vector, heading: Vector, hint: string}} Pose */
/** @typedef {{motion: string, points: Vector[]}} Leg */
/** @typedef {{status: "reached", length: number, legs: Leg[], step: number, poses: Pose[]}} Walk */
/** @typedef {{kind: string, text: string, position: Vector, advice: Advice | null}} Obstacle */
/** @typedef {{id: number, version: number, seconds: number, goal: Vector | null, closed: string[], crates: Vector[]}} Step */
/** @typedef {{position: Vector, status: "moving" | "arrived" | "blocked"}} Sighting */

/** @type {(path: string, question?: object) => Promise<Response>} */
async function ask(path, question) {
  const response = await fetch(path, question && { method: "POST", body: JSON.stringify(question) });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** Reads what layers.rs packs. @type {(response: Response) => Promise<Scene>} */
async function unpack(response) {
  const bytes = await response.arrayBuffer();
  let offset = 4 + new DataView(bytes).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(bytes.slice(4, offset)));
  const layers = [];
  for (const { kind, name, count } of header.layers) {
    const points = new Float32Array(bytes, offset, 3 * count);
    offset += points.byteLength;
    layers.push({ kind, name, points });
  }
  return { about: header.about, layers };
}

/** @type {() => Promise<Status>} */
export const fetchStatus = async () => (await ask("status")).json();

export const fetchScene = async () => unpack(await ask("scene"));

export const fetchUnreached = async () => (await unpack(await ask("unreached"))).layers;

/** The map's layers with crates cut in. @type {(crates: Vector[]) => Promise<Layer[]>} */
export const fetchCarved = async (crates) => (await unpack(await ask("crates", crates))).layers;

/** @type {(question: Question) => Promise<Walk | {status: "unreachable"} | {status: "off-map", ends: (Stray | null)[]}>} */
export const fetchPath = async (question) => (await ask("path", question)).json();

/** Gives null for a point that is on the map. @type {(point: Vector) => Promise<Stray | null>} */
export const fetchStray = async (point) => (await ask("place", point)).json();

/** @type {(question: Question) => Promise<Obstacle | null>} */
export const fetchObstacle = async (question) => (await ask("why", question)).json();

/** Gives the number of edits that are not saved. @type {(order: "edit" | "undo" | "save", edit: object) => Promise<number>} */
export const sendEdit = async (order, edit) => (await ask(order, edit)).json();

/** Gives the new crowd's id. @type {(count: number, closed: string[]) => Promise<number>} */
export const startCrowd = async (count, closed) => (await (await ask("crowd/start", { count, closed })).json()).id;

/** Gives null if the step's bake has been replaced. @type {(step: Step) => Promise<Sighting[] | null>} */
export const fetchStep = async (step) => (await ask("crowd/step", step)).json();

/** @type {(id: number) => Promise<null>} */
export const stopCrowd = async (id) => (await ask("crowd/stop", { id })).json();

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
