// The shape of a unit, and where one is along its walk.

import { mix, subtract } from "./vector.js";
/** @import { Pose, Walk } from "./server.js" */
/** @import { Vector } from "./vector.js" */
/** @typedef {{position: Vector, heading: Vector, colour: number[]}} Unit */

const SIDES = 12;
/** A pawn from the feet up, as pairs of radius and height in the agent's own. */
const PROFILE = [[0, 0], [1, 0], [1, 0.66], [0.35, 0.78], [0.7, 0.85], [0.65, 0.95], [0, 1]];
/** Seconds at the goal before the walk starts again. */
const REST = 1;

/** The triangles of a unit that faces along Z, with a beak to show it. */
export function unitShape() {
  /** @type {(ring: number, side: number) => Vector} */
  const corner = (ring, side) => {
    const [radius, height] = PROFILE[ring];
    const angle = (2 * Math.PI * side) / SIDES;
    return [radius * Math.sin(angle), height, radius * Math.cos(angle)];
  };
  const beak = [0, 0.87, 1.7];
  const points = [corner(4, -2), beak, corner(5, 0), corner(5, 0), beak, corner(4, 2)];
  for (let ring = 0; ring + 1 < PROFILE.length; ring++) {
    for (let side = 0; side < SIDES; side++) {
      const [low, high] = [corner(ring, side), corner(ring + 1, side + 1)];
      points.push(low, corner(ring, side + 1), high, low, high, corner(ring + 1, side));
    }
  }
  return new Float32Array(points.flat());
}

/** The pose after some seconds of a walk that repeats. @type {(walk: Walk, seconds: number, height: number) => Pose} */
export function poseAt({ poses, step }, seconds, height) {
  const last = poses.length - 1;
  const place = Math.min(last, (Math.max(0, seconds) % (last * step + REST)) / step);
  const [before, after] = [poses[Math.floor(place)], poses[Math.ceil(place)]];
  const isTeleport = Math.hypot(...subtract(after.position, before.position)) > 2 * height;
  return isTeleport ? before : { ...before, position: mix(before.position, after.position, place % 1) };
}
