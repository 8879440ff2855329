// How each kind of layer looks, in the order of drawing.

/**
 * @typedef {object} Style
 * @property {"solid" | "fill" | "lines" | "ribbon"} shape A ribbon is a thick line that shows faintly through walls.
 * @property {number[]} colour Red, green, blue and opacity, from 0 to 1.
 * @property {string} [title] Its switch in the panel.
 * @property {string} [follows] The kind whose switch it shares.
 * @property {number[]} [high] The colour at the top of the map, where it differs from the bottom.
 * @property {number} [pixels] A ribbon's width.
 */

/** @type {Record<string, Style>} */
export const STYLES = {
  level: { shape: "solid", colour: [0.66, 0.66, 0.68, 1], title: "Level" },
  crates: { shape: "solid", colour: [0.85, 0.55, 0.25, 1] },
  handles: { shape: "solid", colour: [0.98, 0.45, 0.75, 1] },
  sectors: { shape: "fill", colour: [0.13, 0.5, 0.78, 0.72], high: [0.35, 0.85, 0.55, 0.72], title: "Sectors" },
  unreached: { shape: "fill", colour: [0.8, 0.66, 0.42, 0.55], title: "Ground not reached" },
  areas: { shape: "fill", colour: [0.78, 0.38, 0.92, 0.75], title: "Areas" },
  traps: { shape: "fill", colour: [1, 0.25, 0.5, 0.85], title: "Traps: no way back" },
  outlines: { shape: "lines", colour: [0.02, 0.1, 0.18, 0.85], follows: "sectors" },
  portals: { shape: "lines", colour: [0.9, 0.97, 1, 0.9], title: "Portals" },
  drops: { shape: "lines", colour: [0.75, 0.65, 1, 0.85], title: "Drops" },
  jumps: { shape: "lines", colour: [1, 0.55, 0.1, 0.9], title: "Jumps" },
  custom: { shape: "ribbon", colour: [0.27, 0.95, 1, 1], pixels: 3, title: "Custom portals" },
  casing: { shape: "ribbon", colour: [0.05, 0.06, 0.08, 1], pixels: 7 },
  walk: { shape: "ribbon", colour: [1, 0.88, 0.3, 1], pixels: 4 },
  leap: { shape: "ribbon", colour: [1, 0.45, 0.1, 1], pixels: 4 },
};

export const BACKGROUND = [0.078, 0.09, 0.114];
export const CLOSED = [0.85, 0.1, 0.16, 0.95];
export const UNIT = [1, 1, 1];
/** The units of a crowd, by how they are getting on. @type {Record<string, number[]>} */
export const CROWD = { moving: [1, 0.72, 0.3], arrived: [0.5, 1, 0.45], blocked: [1, 0.22, 0.25] };
