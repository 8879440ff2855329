// A camera that orbits a target. Screen positions are CSS pixels from the canvas's top left.

import { add, cross, dot, mix, subtract } from "./vector.js";
/** @import { Vector } from "./vector.js" */

/** The distance to the screen, in half screen heights: a view of 37 degrees. */
const FOCAL = 3;
const RADIANS_PER_PIXEL = 0.006;
/** How near and far it may go, in map sizes. */
const ZOOM_LIMITS = [0.002, 30];
const FLIGHT_MILLISECONDS = 400;

export class Camera {
  target = [0, 0, 0];
  distance = 1;
  yaw = 0.5;
  pitch = 0.9;
  /** The radius of the map. */
  size = 1;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }

  axes() {
    const flat = Math.cos(this.pitch);
    const back = [Math.sin(this.yaw) * flat, Math.sin(this.pitch), Math.cos(this.yaw) * flat];
    const right = [Math.cos(this.yaw), 0, -Math.sin(this.yaw)];
    return { right, up: cross(back, right), back, eye: add(this.target, back, this.distance) };
  }

  /** Pixels for each unit of length, one unit from the eye. */
  get scale() {
    return (FOCAL * this.canvas.clientHeight) / 2;
  }

  /** Fits a box about the origin into the view. @param {Vector} extent */
  frame(extent) {
    const { right, up, back } = this.axes();
    const [across, down] = [this.canvas.clientWidth, this.canvas.clientHeight].map((side) => (2 * this.scale) / side);
    this.target = [0, 0, 0];
    this.distance = this.size;
    for (let corner = 0; corner < 8; corner++) {
      const at = extent.map((half, axis) => ((corner >> axis) & 1 ? half : -half));
      const needed = Math.max(Math.abs(dot(at, right)) * across, Math.abs(dot(at, up)) * down);
      this.distance = Math.max(this.distance, needed + dot(at, back));
    }
  }

  /** Glides to look at a point from a distance. @param {Vector} point @param {number} distance @param {() => void} moved */
  flyTo(point, distance, moved) {
    const from = { target: this.target, distance: this.distance, time: performance.now() };
    const glide = () => {
      const share = Math.min(1, (performance.now() - from.time) / FLIGHT_MILLISECONDS);
      this.target = mix(from.target, point, share);
      this.distance = from.distance * (distance / from.distance) ** share;
      moved();
      if (share < 1) requestAnimationFrame(glide);
    };
    glide();
  }

  /** @param {number} dx @param {number} dy */
  orbit(dx, dy) {
    this.yaw -= dx * RADIANS_PER_PIXEL;
    this.pitch = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, this.pitch + dy * RADIANS_PER_PIXEL));
  }

  /** @param {number} dx @param {number} dy */
  pan(dx, dy) {
    const { right, up } = this.axes();
    const step = this.distance / this.scale;
    this.target = add(add(this.target, right, -dx * step), up, dy * step);
  }

  /** Zooms so that `point` stays where it is on the screen. @param {number} factor @param {Vector} point */
  zoom(factor, point) {
    const [least, most] = ZOOM_LIMITS.map((limit) => limit * this.size);
    const distance = Math.max(least, Math.min(most, this.distance * factor));
    this.target = mix(point, this.target, distance / this.distance);
    this.distance = distance;
  }

  /** @param {number} x @param {number} y */
  ray(x, y) {
    const { right, up, back, eye } = this.axes();
    const ahead = add([0, 0, 0], back, -this.scale);
    const direction = add(add(ahead, right, x - this.canvas.clientWidth / 2), up, this.canvas.clientHeight / 2 - y);
    return { origin: eye, direction };
  }

  /** Where a point is on the screen, unless it is behind the eye. @param {Vector} point */
  project(point) {
    const { right, up, back, eye } = this.axes();
    const offset = subtract(point, eye);
    const scale = this.scale / -dot(offset, back);
    if (scale <= 0) return null;
    const [x, y] = [dot(offset, right) * scale, dot(offset, up) * scale];
    return { x: this.canvas.clientWidth / 2 + x, y: this.canvas.clientHeight / 2 - y };
  }

  /** From the page's axes to clip space, by columns, with no far plane. */
  matrix() {
    const { right, up, back, eye } = this.axes();
    const near = this.distance / 50;
    const wide = (2 * this.scale) / this.canvas.clientWidth;
    const columns = [0, 1, 2].flatMap((n) => [right[n] * wide, up[n] * FOCAL, -back[n], -back[n]]);
    const depth = dot(back, eye);
    return [...columns, -dot(right, eye) * wide, -dot(up, eye) * FOCAL, depth - 2 * near, depth];
  }
}
