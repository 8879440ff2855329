// Finds the point of the level under the pointer, by Möller and Trumbore's ray test.

import { add, cross, dot, pointAt, subtract } from "./vector.js";
/** @import { Vector } from "./vector.js" */

/**
 * The nearest hit on what is drawn: nothing above the slice counts, nor a back that is seen through.
 * @param {Float32Array} triangles
 * @param {{origin: Vector, direction: Vector}} ray
 * @param {{slice: number, cull: boolean}} view
 */
export function pick(triangles, { origin, direction }, { slice, cull }) {
  let nearest = Infinity;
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
    }
  }
  return nearest < Infinity ? add(origin, direction, nearest) : null;
}
