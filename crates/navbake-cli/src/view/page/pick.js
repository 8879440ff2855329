// Finds the point of the level under the pointer, by Möller and Trumbore's ray test.

import { add, cross, dot, pointAt, subtract } from "./vector.js";
/** @import { Vector } from "./vector.js" */

/** @typedef {{origin: Vector, direction: Vector}} Ray */
/** @typedef {{point: Vector, normal: Vector, distance: number}} Hit The normal faces the ray, and the distance is in its lengths. */

/**
 * The nearest hit on what is drawn: nothing above the slice counts, nor a back that is seen through.
 * @param {Float32Array} triangles
 * @param {Ray} ray
 * @param {{slice: number, cull: boolean}} view
 * @returns {Hit | null}
 */
export function pick(triangles, { origin, direction }, { slice, cull }) {
  let nearest = Infinity;
  let normal = direction;
  for (let first = 0; first < triangles.length / 3; first += 3) {
    const corner = pointAt(triangles, first);
    const sideU = subtract(pointAt(triangles, first + 1), corner);
    const sideV = subtract(pointAt(triangles, first + 2), corner);
    const acrossV = cross(direction, sideV);
    const facing = dot(sideU, acrossV);
    if (facing === 0 || (cull && facing < 0)) continue;
    const offset = subtract(origin, corner);
    const u = dot(offset, acrossV) / facing;
    if (u < 0 || u > 1) continue;
    const acrossU = cross(offset, sideU);
    const v = dot(direction, acrossU) / facing;
    const along = dot(sideV, acrossU) / facing;
    if (v >= 0 && u + v <= 1 && along > 0 && along < nearest && origin[1] + direction[1] * along <= slice) {
      nearest = along;
      const front = cross(sideU, sideV);
      normal = add([0, 0, 0], front, Math.sign(facing) / Math.hypot(...front));
    }
  }
  return nearest < Infinity ? { point: add(origin, direction, nearest), normal, distance: nearest } : null;
}
