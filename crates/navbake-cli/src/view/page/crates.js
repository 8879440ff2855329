// The crates that the user has placed, and the map as they leave it.

import { boxesAt } from "./boxes.js";
import { fetchCarved, messageOf } from "./server.js";
/** @import { About, Layer } from "./server.js" */
/** @import { Vector } from "./vector.js" */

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
    this.layers = [{ kind: "crates", name: null, points: boxesAt(places, this.about().crate) }];
    this.moved();
    if (!this.#isAsking) this.#ask();
  }

  /** @param {number} held Which crate. @returns {import("./controls.js").Grip} */
  grip(held) {
    return {
      place: this.places[held],
      moveTo: (point) => this.set(this.places.map((place, n) => (n === held ? point : place))),
      finish() {},
      remove: () => this.set(this.places.filter((_, n) => n !== held)),
    };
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
}
