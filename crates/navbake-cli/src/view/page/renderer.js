// Draws layers and units with WebGL 2.

import { PLAIN, RIBBON, UNITS } from "./shaders.js";
import { BACKGROUND, CLOSED, STYLES } from "./styles.js";
import { unitShape } from "./units.js";
/** @import { Camera } from "./camera.js" */
/** @import { About, Layer } from "./server.js" */
/** @import { Unit } from "./units.js" */
/** @typedef {{slice: number, cull: boolean, hidden: Set<string>, closed: Set<string>}} View */

const POINT_BYTES = 12;
/** How far each shape is drawn in front of its place, in agent heights. Sectors cut through the edges of stairs. */
const PULLS = { solid: 0, fill: 0.2, lines: 0.26, ribbon: 0.4 };
/** The opacity of a ribbon behind a wall. */
const FAINT = 0.35;
/** Lines start to fade when the agent is fewer pixels tall than this, or they would bury a distant map. */
const FADE_PIXELS = 12;

export class Renderer {
  /** @type {Map<Layer, WebGLBuffer>} */
  #buffers = new Map();

  /** @param {Camera} camera */
  constructor(camera) {
    const gl = camera.canvas.getContext("webgl2", { alpha: false, stencil: true });
    if (!gl) throw new Error("The viewer needs WebGL 2, which this browser does not give.");
    this.gl = gl;
    this.camera = camera;
    this.programs = { plain: link(gl, PLAIN), ribbon: link(gl, RIBBON), units: link(gl, UNITS) };
    this.unitShape = { kind: "unit", name: null, points: unitShape() };
    this.unitBuffer = gl.createBuffer();
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  }

  /** @param {About} about @param {Layer[]} layers @param {Unit[]} units @param {View} view */
  draw(about, layers, units, view) {
    const { gl, camera } = this;
    const { canvas } = camera;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((n) => Math.round(n * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.clearColor(BACKGROUND[0], BACKGROUND[1], BACKGROUND[2], 1);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);

    const halfHeight = Math.max(about.extent[1], about.height);
    for (const program of Object.values(this.programs)) {
      this.#use(program, { eye: camera.axes().eye, slice: [view.slice], halfHeight: [halfHeight] });
      gl.uniformMatrix4fv(gl.getUniformLocation(program, "matrix"), false, camera.matrix());
    }
    for (const [kind, style] of Object.entries(STYLES)) {
      if (view.hidden.has(style.follows ?? kind)) continue;
      for (const layer of layers) if (layer.kind === kind) this.#drawLayer(layer, about, view);
    }
    if (units.length > 0) this.#drawUnits(units, about);
    this.#keepOnly(new Set([this.unitShape, ...layers]));
  }

  /** @param {Layer} layer @param {About} about @param {View} view */
  #drawLayer(layer, about, view) {
    const { gl, camera } = this;
    const style = STYLES[layer.kind];
    const { shape, pixels = 1 } = style;
    const count = layer.points.length / 3;
    const colour = layer.name !== null && view.closed.has(layer.name) ? CLOSED : style.colour;
    /** @param {number} share */
    const faded = (share) => {
      const [low, high] = [colour, style.high ?? colour].map(([r, g, b, opacity]) => [r, g, b, opacity * share]);
      return { colour: low, high, pull: [PULLS[shape] * about.height], lit: [Number(shape === "solid")] };
    };
    this.#bind(layer);
    gl.depthMask(shape === "solid");
    if (shape === "solid" && view.cull) gl.enable(gl.CULL_FACE);
    if (shape === "ribbon") {
      const width = [pixels / camera.canvas.clientWidth, pixels / camera.canvas.clientHeight];
      this.#feed(0, 2, 1);
      for (const [test, share] of [[gl.GREATER, FAINT], [gl.LEQUAL, 1]]) {
        gl.depthFunc(test);
        this.#use(this.programs.ribbon, { ...faded(share), width });
        gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count / 2);
      }
    } else {
      const nearness = (about.height * camera.scale) / camera.distance / FADE_PIXELS;
      this.#feed(0, 1, 0);
      if (layer.kind === "unreached" && !view.hidden.has("level")) this.#maskToLevel(count, PULLS.fill * about.height);
      this.#use(this.programs.plain, faded(shape === "lines" ? Math.max(FAINT, Math.min(1, nearness)) : 1));
      gl.drawArrays(shape === "lines" ? gl.LINES : gl.TRIANGLES, 0, count);
    }
    gl.disable(gl.CULL_FACE);
    gl.disable(gl.STENCIL_TEST);
  }

  /**
   * Limits the next draw to where the bound triangles lie on a face that is drawn. The top of a ceiling is ground too,
   * and would hide the room that is seen through it.
   * @param {number} count @param {number} depth How far behind the triangles the face may be.
   */
  #maskToLevel(count, depth) {
    const { gl } = this;
    gl.enable(gl.STENCIL_TEST);
    gl.stencilFunc(gl.ALWAYS, 1, 1);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.REPLACE);
    gl.depthFunc(gl.GREATER);
    this.#use(this.programs.plain, { colour: [0, 0, 0, 0], high: [0, 0, 0, 0], pull: [-depth] });
    gl.drawArrays(gl.TRIANGLES, 0, count);
    gl.depthFunc(gl.LEQUAL);
    gl.stencilFunc(gl.EQUAL, 1, 1);
  }

  /** One call draws them all, however many. @param {Unit[]} units @param {About} about */
  #drawUnits(units, about) {
    const { gl } = this;
    this.#bind(this.unitShape);
    this.#feed(0, 1, 0);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.unitBuffer);
    const rows = units.flatMap((unit) => [...unit.position, ...unit.heading, ...unit.colour]);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(rows), gl.STREAM_DRAW);
    this.#feed(1, 3, 1);
    const [white, body] = [[1, 1, 1, 1], [about.radius, about.height]];
    this.#use(this.programs.units, { colour: white, high: white, lit: [1], body });
    gl.depthMask(true);
    gl.drawArraysInstanced(gl.TRIANGLES, 0, this.unitShape.points.length / 3, units.length);
  }

  /** @param {WebGLProgram} program @param {Record<string, number[]>} uniforms */
  #use(program, uniforms) {
    const { gl } = this;
    gl.useProgram(program);
    for (const [name, value] of Object.entries(uniforms)) {
      const set = [gl.uniform1fv, gl.uniform2fv, gl.uniform3fv, gl.uniform4fv][value.length - 1];
      set.call(gl, gl.getUniformLocation(program, name), value);
    }
  }

  /** Binds a layer's points, which are uploaded once. @param {Layer} layer */
  #bind(layer) {
    const { gl } = this;
    const buffer = this.#buffers.get(layer) ?? gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    if (!this.#buffers.has(layer)) gl.bufferData(gl.ARRAY_BUFFER, layer.points, gl.STATIC_DRAW);
    this.#buffers.set(layer, buffer);
    for (const attribute of [1, 2, 3]) gl.disableVertexAttribArray(attribute);
  }

  /**
   * Feeds `count` attributes from rows of as many points in the bound buffer.
   * @param {number} first @param {number} count @param {0 | 1} divisor 1 for a row for each instance.
   */
  #feed(first, count, divisor) {
    for (let n = 0; n < count; n++) {
      this.gl.enableVertexAttribArray(first + n);
      this.gl.vertexAttribPointer(first + n, 3, this.gl.FLOAT, false, count * POINT_BYTES, n * POINT_BYTES);
      this.gl.vertexAttribDivisor(first + n, divisor);
    }
  }

  /** @param {Set<Layer>} layers */
  #keepOnly(layers) {
    for (const [layer, buffer] of this.#buffers) {
      if (layers.has(layer)) continue;
      this.gl.deleteBuffer(buffer);
      this.#buffers.delete(layer);
    }
  }
}

/** @param {WebGL2RenderingContext} gl @param {string[]} sources */
function link(gl, sources) {
  const program = gl.createProgram();
  [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((stage, n) => {
    const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
    gl.shaderSource(shader, sources[n]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`WebGL: ${gl.getProgramInfoLog(program)}`);
  return program;
}
