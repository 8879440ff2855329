// Turns the pointer and the wheel into camera moves and clicks.

/** @import { Camera } from "./camera.js" */
/** @import { Vector } from "./vector.js" */

/** @typedef {{place: Vector, moveTo: (point: Vector) => void, finish: () => void, remove: () => void}} Grip */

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
 * @param {(x: number, y: number) => Vector | null} page.floorAt
 * @param {(x: number, y: number, movesGoal: boolean) => void} page.click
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
  /** From the pointer to the foot of what it holds, in pixels. So a thing that is held by its top does not jump. */
  let gripOffset = [0, 0];
  let hasMovedGrip = false;
  let focus = { point: camera.target, until: 0 };

  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("pointercancel", () => (press = null));
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    press = { x: event.clientX, y: event.clientY, isDrag: false };
    grip = page.grip(event.offsetX, event.offsetY);
    const foot = grip && camera.project(grip.place);
    gripOffset = foot ? [foot.x - event.offsetX, foot.y - event.offsetY] : [0, 0];
    hasMovedGrip = false;
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!press) return;
    const [dx, dy] = [event.clientX - press.x, event.clientY - press.y];
    if (!press.isDrag && Math.hypot(dx, dy) <= CLICK_PIXELS) return;
    press = { x: event.clientX, y: event.clientY, isDrag: true };
    if (grip && event.buttons === 1) {
      const point = page.floorAt(event.offsetX + gripOffset[0], event.offsetY + gripOffset[1]);
      if (point) grip.moveTo(point);
      hasMovedGrip ||= point !== null;
    } else if (event.buttons === 1 && !event.shiftKey) camera.orbit(dx, dy);
    else camera.pan(dx, dy);
    page.redraw();
  });
  canvas.addEventListener("pointerup", (event) => {
    if (press && !press.isDrag && event.button === 2) grip?.remove();
    if (press && hasMovedGrip) grip?.finish();
    const isClick = press && !press.isDrag && !grip && event.button === 0;
    press = null;
    if (isClick) page.click(event.offsetX, event.offsetY, event.shiftKey);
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
