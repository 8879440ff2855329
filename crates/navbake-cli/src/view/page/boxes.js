// Upright boxes that can be clicked: crates, and the handles of what is edited.

import { pick } from "./pick.js";
import { add } from "./vector.js";
/** @import { Ray } from "./pick.js" */
/** @import { Vector } from "./vector.js" */

/** The corners of a box's top and sides, wound to face out. Bits 0, 1 and 2 stand for greater X, Y and Z. */
const FACES = [[2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5], [0, 2, 3, 1], [4, 5, 7, 6]];

/** The triangles of boxes, each given by the middle of its underside. @type {(places: Vector[], size: number[]) => Float32Array} */
export function boxesAt(places, [side, height]) {
  /** @type {(place: Vector, bits: number) => Vector} */
  const corner = (place, bits) => add(place, [((bits & 1) - 0.5) * side, ((bits >> 1) & 1) * height, ((bits >> 2) - 0.5) * side]);
  return new Float32Array(places.flatMap((at) => FACES.flatMap(([a, b, c, d]) => [a, b, c, a, c, d].flatMap((bits) => corner(at, bits)))));
}

/**
 * The number of the nearest box that can be seen along a ray, or -1.
 * @param {Vector[]} places @param {number[]} size @param {Ray} ray
 * @param {{slice: number, distance: number}} limits Nothing is seen above the slice, or beyond the level's nearest face.
 */
export function boxUnder(places, size, ray, { slice, distance }) {
  const distances = places.map((place) => pick(boxesAt([place], size), ray, { slice, cull: true })?.distance ?? Infinity);
  const least = Math.min(...distances);
  return least < distance ? distances.indexOf(least) : -1;
}
