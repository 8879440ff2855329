// The two ends that were clicked, and navbake's answer for them.

import { fetchObstacle, fetchPath, fetchStray, messageOf } from "./server.js";
/** @import { Layer, Leg, Obstacle, Question, Stray, Walk } from "./server.js" */
/** @import { Vector } from "./vector.js" */

export class Trip {
  /** @type {Vector[]} */
  ends = [];
  /** @type {Walk | null} */
  walk = null;
  /** @type {Obstacle | null} */
  obstacle = null;
  /** @type {Layer[]} */
  layers = [];
  text = "";
  /** A seed, in the game's axes, that would put the start on the map. One at the goal would not join the two. @type {Vector | null} */
  seed = null;
  /** When the walk began, in the milliseconds of `performance.now`. */
  began = 0;
  /** The only question whose answer is still wanted. @type {Question | null} */
  #question = null;
  /** Each search for an obstacle bakes, so they take turns. @type {Promise<unknown>} */
  #searching = Promise.resolve();

  /** @param {() => {closed: string[], crates: Vector[]}} blocks What is in the way. @param {() => void} changed */
  constructor(blocks, changed) {
    this.blocks = blocks;
    this.changed = changed;
  }

  /** What would help. @returns {import("./server.js").Advice | null} */
  get advice() {
    if (!this.seed) return this.obstacle?.advice ?? null;
    const seed = this.seed.map((along) => Number(along.toFixed(3)));
    return { message: `add the seed [${seed.join(", ")}]`, seed };
  }

  /** Sets none, one or both of the ends, and asks again. @param {Vector[]} ends */
  async set(ends) {
    const question = (this.#question = { ends, ...this.blocks() });
    const text = ["Click the level to set a start.", "Now click a goal.", "Searching…"][ends.length];
    this.#show(question, { ends, text, walk: null, obstacle: null, seed: null, layers: [] });
    if (ends.length === 0) return;
    try {
      if (ends.length === 1) {
        const stray = await fetchStray(ends[0]);
        if (stray) this.#show(question, { text: `${offMap([stray])} ${text}`, seed: stray.seed });
        return;
      }
      const answer = await fetchPath(question);
      if (answer.status === "unreachable") return await this.#explain(question, "No path.");
      if (answer.status === "off-map") {
        const [start] = answer.ends;
        const verdict = `No path. ${offMap(answer.ends)}`;
        this.#show(question, { text: verdict, seed: start?.seed ?? null });
        // From a start that is off the map, there is nothing more to find out.
        return start && !start.covered ? undefined : await this.#explain(question, verdict);
      }
      this.#show(question, { walk: answer, text: summary(answer), layers: layersOf(answer), began: performance.now() });
    } catch (error) {
      this.#show(question, { text: messageOf(error) });
    }
  }

  /** @param {Question} question @param {string} verdict */
  async #explain(question, verdict) {
    this.#show(question, { text: `${verdict} Looking for the reason…` });
    const search = this.#searching.then(() => (question === this.#question ? fetchObstacle(question) : null));
    this.#searching = search.catch(() => null);
    const obstacle = await search;
    // These two kinds say what is wrong with the goal, which the verdict does too.
    const opening = obstacle && ["no-room", "out-of-bounds"].includes(obstacle.kind) ? "No path." : verdict;
    this.#show(question, { obstacle, text: `${opening}\n${obstacle?.text ?? "No single obstacle was found."}` });
  }

  /** @param {Question} question @param {Partial<Trip>} changes */
  #show(question, changes) {
    if (question !== this.#question) return;
    Object.assign(this, changes);
    this.changed();
  }
}

/** @param {(Stray | null)[]} ends */
function offMap(ends) {
  return ends.flatMap((end, n) => (end ? [`The ${["start", "goal"][n]} ${end.text}.`] : [])).join(" ");
}

/** @param {Walk} walk */
function summary({ length, legs }) {
  return `Length ${length.toFixed(1)}: ${[...new Set(legs.map((leg) => leg.motion))].join(", ")}`;
}

/** @param {Walk} walk */
function layersOf({ legs }) {
  /** @type {(kind: string, chosen: Leg[]) => Layer} */
  const layer = (kind, chosen) => {
    const lines = chosen.flatMap(({ points }) => points.slice(1).flatMap((to, n) => [...points[n], ...to]));
    return { kind, name: null, points: new Float32Array(lines) };
  };
  const [walks, leaps] = [true, false].map((isWalk) => legs.filter((leg) => (leg.motion === "walk") === isWalk));
  return [layer("casing", legs), layer("walk", walks), layer("leap", leaps)];
}
