// What the pointer is on, as far as it can be seen.

import { boxUnder } from "./boxes.js";
import { pick } from "./pick.js";
import { add } from "./vector.js";
/** @import { Camera } from "./camera.js" */
/** @import { Ray } from "./pick.js" */
/** @import { View } from "./renderer.js" */
/** @import { Scene } from "./server.js" */
/** @import { Vector } from "./vector.js" */

/** A face is a wall if the upward part of its normal is less than this. */
const WALL_RISE = 0.5;
/** A thing that is put on a wall goes to the floor this many agent radii in front of it. */
const OFF_WALL_RADII = 2;

export class Pointing {
  /** @param {Camera} camera @param {View} view @param {() => Scene | null} scene */
  constructor(camera, view, scene) {
    this.camera = camera;
    this.view = view;
    this.scene = scene;
  }

  /** @param {number} x @param {number} y */
  pointAt(x, y) {
    return this.#hit(this.camera.ray(x, y))?.point ?? null;
  }

  /** Where a thing that is put there comes to rest. @param {number} x @param {number} y */
  floorAt(x, y) {
    const hit = this.#hit(this.camera.ray(x, y));
    if (!hit || hit.normal[1] >= WALL_RISE) return hit?.point ?? null;
    const origin = add(hit.point, hit.normal, OFF_WALL_RADII * (this.scene()?.about.radius ?? 0));
    return this.#hit({ origin, direction: [0, -1, 0] })?.point ?? null;
  }

  /** The number of the box that is seen there, or -1. @param {Vector[]} places @param {number[]} size @param {number} x @param {number} y */
  boxAt(places, size, x, y) {
    if (places.length === 0) return -1;
    const ray = this.camera.ray(x, y);
    return boxUnder(places, size, ray, { slice: this.view.slice, distance: this.#hit(ray)?.distance ?? Infinity });
  }

  /** @param {Ray} ray */
  #hit(ray) {
    const { view } = this;
    const surface = this.scene()?.layers.find((layer) => layer.kind === (view.hidden.has("level") ? "sectors" : "level"));
    return surface ? pick(surface.points, ray, { ...view, cull: view.cull && surface.kind === "level" }) : null;
  }
}
