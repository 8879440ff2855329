// The crates that the user has placed, and the map as they leave it.

import { pick } from "./pick.js";
import { fetchCarved, messageOf } from "./server.js";
import { add } from "./vector.js";
/** @import { About, Layer } from "./server.js" */
/** @import { Vector } from "./vector.js" */

/** The corners of a box's top and sides, wound to face out. Bits 0, 1 and 2 stand for greater X, Y and Z. */
const FACES = [[2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5], [0, 2, 3, 1], [4, 5, 7, 6]];

export class Crates {
  /** The middle of each one's underside. @type {Vector[]} */
  places = [];
  /** The boxes. @type {Layer[]} */
  layers = [];
  /** The map's own layers with the crates cut in, or null with none. @type {Layer[] | null} */
  carved = null;
  /** Whether the next click places one. */
  isPlacing = false;
  error = "";
  /** One request is out at a time, since a drag moves a crate faster than a large map can be sent. */
  #isAsking = false;

  /** @param {() => About} about @param {() => void} moved @param {() => void} answered */
  constructor(about, moved, answered) {
    this.about = about;
    this.moved = moved;
    this.answered = answered;
  }

  /** @param {Vector[]} places */
  set(places) {
    this.places = places;
    this.isPlacing = false;
    this.layers = [{ kind: "crates", name: null, points: new Float32Array(places.flatMap((at) => this.#box(at))) }];
    this.moved();
    if (!this.#isAsking) this.#ask();
  }

  /** The number of the nearest crate that a ray hits, or -1. @param {{origin: Vector, direction: Vector}} ray */
  under(ray) {
    const distances = this.places.map((place) => {
      const hit = pick(new Float32Array(this.#box(place)), ray, { slice: Infinity, cull: true });
      return hit ? Math.hypot(...add(hit, ray.origin, -1)) : Infinity;
    });
    const least = Math.min(...distances);
    return least < Infinity ? distances.indexOf(least) : -1;
  }

  async #ask() {
    this.#isAsking = true;
    for (let asked = null; asked !== this.places; ) {
      asked = this.places;
      try {
        this.carved = asked.length > 0 ? await fetchCarved(asked) : null;
        this.error = "";
      } catch (error) {
        this.error = messageOf(error);
      }
      this.answered();
    }
    this.#isAsking = false;
  }

  /** The coordinates of a crate's triangles. @param {Vector} place */
  #box(place) {
    const [side, height] = this.about().crate;
    /** @param {number} bits */
    const corner = (bits) => add(place, [((bits & 1) - 0.5) * side, ((bits >> 1) & 1) * height, ((bits >> 2) - 0.5) * side]);
    return FACES.flatMap(([a, b, c, d]) => [a, b, c, a, c, d].flatMap(corner));
  }
}
