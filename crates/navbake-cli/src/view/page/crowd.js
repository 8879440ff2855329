// A crowd that navbake runs. The page asks for each step, and blends between the last two.

import { fetchStep, messageOf, startCrowd, stopCrowd } from "./server.js";
import { CROWD } from "./styles.js";
import { add, mix, subtract } from "./vector.js";
/** @import { About, Sighting } from "./server.js" */
/** @import { Unit } from "./units.js" */
/** @import { Vector } from "./vector.js" */
/** @typedef {Sighting & {from: Vector, heading: Vector}} Member It is on its way from `from` to `position`. */
/** @typedef {{about: About, goal: Vector | null, closed: string[], crates: Vector[]}} Orders */

const STEP_MILLISECONDS = 50;
/** When steps come further apart than this, the crowd slows down, or each would be more work than the last. */
const LONGEST_STEP_SECONDS = 0.25;
/** How strongly a unit keeps its heading, as a move in agent radii. Without it, those who are jostled would spin. */
const INERTIA = 0.5;
/** A move of more agent heights than this in one step is a teleport, and is not blended. */
const LONGEST_STRIDE = 1;

export class Crowd {
  text = "";
  /** Why the last start was refused, if it was. */
  refusal = "";
  isPaused = false;
  /** @type {Member[]} */
  #members = [];
  /** Stands for the only run whose answers are still wanted. @type {object | null} */
  #run = null;
  /** The run that was last asked for. @type {object | null} */
  #wanted = null;
  /** Starts and steps take turns, so that no crowd is stepped once it is replaced. @type {Promise<unknown>} */
  #turn = Promise.resolve();
  /** When the last step came, and how long it is blended for, in the milliseconds of `performance.now`. */
  #blend = { began: 0, span: 1 };

  /** @param {() => Orders} orders What the user wants just now. @param {() => void} changed */
  constructor(orders, changed) {
    this.orders = orders;
    this.changed = changed;
  }

  get isRunning() {
    return this.#run !== null;
  }

  /** Runs a new crowd, until it is stopped or replaced or fails. If it is refused, the old one runs on. @param {number} count */
  async start(count) {
    const run = (this.#wanted = {});
    try {
      const id = await this.#inTurn(async () => {
        const id = await startCrowd(count, this.orders().closed);
        this.#reset(run === this.#wanted ? run : null, "");
        return id;
      });
      await this.#follow(run, id);
      await stopCrowd(id);
    } catch (error) {
      if (run === this.#run) this.#reset(null, `No crowd: ${messageOf(error)}`);
      else if (run === this.#wanted) this.refusal = `Not started: ${messageOf(error)}`;
      this.changed();
    }
  }

  stop() {
    this.#wanted = null;
    this.#reset(null, "");
  }

  /** @template T @param {() => Promise<T>} ask */
  #inTurn(ask) {
    const answer = this.#turn.then(ask);
    this.#turn = answer.catch(() => null);
    return answer;
  }

  /** Keeps the units where they are in the game, when the page's origin moves. @param {Vector} by */
  shift(by) {
    this.#members = this.#members.map((it) => ({ ...it, from: add(it.from, by), position: add(it.position, by) }));
  }

  /** @param {number} now @returns {Unit[]} */
  unitsAt(now) {
    const share = Math.max(0, Math.min(1, (now - this.#blend.began) / this.#blend.span));
    return this.#members.map(({ from, position, heading, status }) => {
      return { position: mix(from, position, share), heading, colour: CROWD[status] };
    });
  }

  /** @param {object | null} run @param {string} text */
  #reset(run, text) {
    [this.#run, this.#members, this.text, this.refusal, this.isPaused] = [run, [], text, "", false];
    this.changed();
  }

  /** @param {object} run @param {number} id */
  async #follow(run, id) {
    for (let last = performance.now(); run === this.#run; ) {
      const now = performance.now();
      const seconds = Math.min((now - last) / 1000, LONGEST_STEP_SECONDS);
      const rest = new Promise((resume) => setTimeout(resume, STEP_MILLISECONDS));
      if (!this.isPaused) {
        const { about, goal, closed, crates } = this.orders();
        const step = { id, version: about.version, seconds, goal, closed, crates };
        const sightings = await this.#inTurn(async () => (run === this.#run ? fetchStep(step) : null));
        if (sightings && run === this.#run && about === this.orders().about) this.#show(sightings, about, now - last);
      }
      last = now;
      await rest;
      // A hidden page gets no frames, so its crowd waits.
      await new Promise(requestAnimationFrame);
    }
  }

  /** @param {Sighting[]} sightings @param {About} about @param {number} span Milliseconds until the next are due. */
  #show(sightings, { radius, height }, span) {
    const began = performance.now();
    const drawn = this.unitsAt(began);
    this.#members = sightings.map((sighting, n) => {
      const { position: from, heading } = drawn[n] ?? { ...sighting, heading: [0, 0, 1] };
      const move = subtract(sighting.position, from);
      if (Math.hypot(...move) > LONGEST_STRIDE * height) return { ...sighting, from: sighting.position, heading };
      const [x, , z] = add(move, heading, INERTIA * radius);
      const angle = Math.atan2(x, z);
      return { ...sighting, from, heading: [Math.sin(angle), 0, Math.cos(angle)] };
    });
    this.#blend = { began, span: Math.max(span, STEP_MILLISECONDS) };
    this.text = summary(sightings);
    this.changed();
  }
}

/** @param {Sighting[]} sightings */
function summary(sightings) {
  const parts = Object.keys(CROWD).flatMap((status) => {
    const count = sightings.filter((sighting) => sighting.status === status).length;
    return count > 0 ? [`${count.toLocaleString("en")} ${status}`] : [];
  });
  return parts.join(", ");
}
