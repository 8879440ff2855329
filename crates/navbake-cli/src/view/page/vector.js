// Points and directions. In the page Y is up, and the origin is amid the map.

/** @typedef {number[]} Vector Three numbers. */

/** @type {(a: Vector, b: Vector, scale?: number) => Vector} */
export const add = (a, b, scale = 1) => [a[0] + b[0] * scale, a[1] + b[1] * scale, a[2] + b[2] * scale];

/** @type {(a: Vector, b: Vector) => Vector} */
export const subtract = (a, b) => add(a, b, -1);

/** @type {(a: Vector, b: Vector, share: number) => Vector} */
export const mix = (a, b, share) => add(a, subtract(b, a), share);

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(points: Float32Array, index: number) => Vector} */
export const pointAt = (points, index) => [points[3 * index], points[3 * index + 1], points[3 * index + 2]];

/** @type {(point: Vector, about: import("./server.js").About) => Vector} */
export function toGame(point, about) {
  const [x, y, z] = add(point, about.centre);
  return { y: [x, y, z], z: [x, -z, y], "-y": [x, -y, -z] }[about.up];
}

/** @type {(point: Vector, about: import("./server.js").About) => Vector} */
export function toPage([x, y, z], about) {
  return subtract({ y: [x, y, z], z: [x, z, -y], "-y": [x, -y, -z] }[about.up], about.centre);
}
