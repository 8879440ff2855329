// Turns the pointer and the wheel into camera moves and clicks.

/** @import { Camera } from "./camera.js" */
/** @import { Vector } from "./vector.js" */

/** @typedef {{moveTo: (point: Vector) => void, remove: () => void}} Grip */

/** A press that moves no further than this is a click. */
const CLICK_PIXELS = 4;
const ZOOM_PER_PIXEL = 0.0015;
/** For wheels that count in lines. */
const LINE_PIXELS = 30;
/** A pause that ends one turn of the wheel. Picking at every notch would be slow on a large level. */
const GESTURE_MILLISECONDS = 250;

/**
 * @param {Camera} camera
 * @param {object} page
 * @param {(x: number, y: number) => Vector | null} page.pointAt
 * @param {(point: Vector, movesGoal: boolean) => void} page.click
 * @param {(x: number, y: number) => Grip | null} page.grip What a press there takes hold of, in place of the camera.
 * @param {(notches: number) => void} page.moveSlice
 * @param {() => void} page.redraw
 */
export function attachControls(camera, page) {
  const { canvas } = camera;
  /** @type {{x: number, y: number, isDrag: boolean} | null} */
  let press = null;
  /** @type {Grip | null} */
  let grip = null;
  let focus = { point: camera.target, until: 0 };

  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("pointercancel", () => (press = null));
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    press = { x: event.clientX, y: event.clientY, isDrag: false };
    grip = page.grip(event.offsetX, event.offsetY);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!press) return;
    const [dx, dy] = [event.clientX - press.x, event.clientY - press.y];
    if (!press.isDrag && Math.hypot(dx, dy) <= CLICK_PIXELS) return;
    press = { x: event.clientX, y: event.clientY, isDrag: true };
    if (grip && event.buttons === 1) {
      const point = page.pointAt(event.offsetX, event.offsetY);
      if (point) grip.moveTo(point);
    } else if (event.buttons === 1 && !event.shiftKey) camera.orbit(dx, dy);
    else camera.pan(dx, dy);
    page.redraw();
  });
  canvas.addEventListener("pointerup", (event) => {
    if (press && !press.isDrag && event.button === 2) grip?.remove();
    const point = press && !press.isDrag && !grip && event.button === 0 && page.pointAt(event.offsetX, event.offsetY);
    press = null;
    if (point) page.click(point, event.shiftKey);
  });

  /** @param {WheelEvent} event */
  function turnWheel(event) {
    event.preventDefault();
    const pixels = (event.deltaY || event.deltaX) * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS);
    if (event.shiftKey) return page.moveSlice(-Math.sign(pixels));
    const isSameTurn = event.timeStamp < focus.until;
    const point = isSameTurn ? focus.point : (page.pointAt(event.offsetX, event.offsetY) ?? camera.target);
    focus = { point, until: event.timeStamp + GESTURE_MILLISECONDS };
    camera.zoom(Math.exp(pixels * ZOOM_PER_PIXEL), point);
    page.redraw();
  }
  canvas.addEventListener("wheel", turnWheel, { passive: false });
}
