// The drawings of `src/art.rs`, the theme's colours, and marks that both puzzles use.
import { embedded, make } from "web/dom.js";

/**
 * @typedef {CanvasRenderingContext2D} Pen
 * @typedef {[row: number, column: number]} Place
 * @typedef {{x: number, y: number, side: number}} Square in CSS pixels
 * @typedef {[path: string, colour: string][]} Sprite paths in a square of side 100
 * @typedef {{name: string, tint: string, solid: string, sprite: Sprite}} Building
 */

/**
 * @type {Record<"ink" | "ghost" | "eyes" | "pupils" | "ring" | "tile" | "cross", string> &
 *   {agents: string[], robots: string[], buildings: Building[], star: Sprite, bomb: Sprite}}
 */
export const ART = embedded("art");

/** The most pixels on a side of a small picture. */
const THUMBNAIL = 48;

export const DARK = matchMedia("(prefers-color-scheme: dark)");

/** @type {Record<string, string[]>} */
const colours = {};

/** @param {string} name of a variable in the style sheet, which holds a light and a dark colour */
export function theme(name) {
  colours[name] ??= getComputedStyle(document.body).getPropertyValue(`--${name}`).match(/#\w+/g) ?? [];
  return colours[name][Number(DARK.matches)];
}

/** @type {Map<string, Path2D>} */
const paths = new Map();

/**
 * Fills SVG path data, or strokes it if given a width.
 * @param {Pen} pen
 * @param {string} data
 * @param {Square} at
 * @param {string} colour
 * @param {number} [width]
 */
export function paint(pen, data, at, colour, width) {
  const path = paths.get(data) ?? new Path2D(data);
  paths.set(data, path);
  pen.save();
  pen.translate(at.x, at.y);
  pen.scale(at.side / 100, at.side / 100);
  if (width === undefined) {
    pen.fillStyle = colour;
    pen.fill(path);
  } else {
    Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "round" });
    pen.stroke(path);
  }
  pen.restore();
}

/**
 * @param {Pen} pen
 * @param {Sprite} sprite
 * @param {Square} at
 */
export function paintSprite(pen, sprite, at) {
  for (const [data, colour] of sprite) paint(pen, data, at, colour);
}

/**
 * Writes around the centre of a square.
 * @param {Pen} pen
 * @param {string} text
 * @param {Square} at
 * @param {number} size in pixels
 * @param {string} colour
 */
export function label(pen, text, at, size, colour) {
  pen.font = `700 ${size.toFixed(1)}px system-ui, sans-serif`;
  pen.textAlign = "center";
  pen.fillStyle = colour;
  pen.fillText(text, at.x + at.side / 2, at.y + at.side / 2 + size * 0.36);
}

/**
 * @param {Square} at
 * @param {number} factor
 * @returns {Square} shrunk or grown about its centre
 */
export function scaled({ x, y, side }, factor) {
  const inset = (side * (1 - factor)) / 2;
  return { x: x + inset, y: y + inset, side: side * factor };
}

/**
 * @param {Square} at
 * @param {number} right
 * @param {number} down
 * @returns {Square} moved by shares of its side
 */
export const shifted = ({ x, y, side }, right, down) => ({ x: x + right * side, y: y + down * side, side });

/**
 * A cross in a ring, large enough to find on any board.
 * @param {Pen} pen
 * @param {Square} cell
 */
export function markFault(pen, cell) {
  const at = scaled(cell, Math.max(0.8, 28 / cell.side));
  paint(pen, ART.ring, at, "#fff", 18);
  paint(pen, ART.ring, at, "#fff");
  paint(pen, ART.ring, at, "#e5243b", 10);
  paint(pen, ART.cross, scaled(at, 0.7), "#e5243b", 13);
}

/**
 * Clears a canvas, at the screen's own resolution.
 * @param {HTMLCanvasElement} canvas
 * @returns {Pen} that draws in CSS pixels
 */
export function freshPen(canvas, across = canvas.clientWidth, down = canvas.clientHeight) {
  const [width, height] = [across, down].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

/**
 * An image with one pixel for each cell, for boards too fine to draw cell by cell.
 * @param {number} columns
 * @param {ArrayLike<number>} cells indices into the palette
 * @param {string[]} palette as `#rrggbb` or `#rrggbbaa`
 */
export function mosaic(columns, cells, palette) {
  const bytes = palette.flatMap((hex) =>
    [1, 3, 5, 7].map((at) => parseInt(hex.slice(at, at + 2) || "ff", 16)),
  );
  const words = new Uint32Array(Uint8Array.from(bytes).buffer);
  const image = new ImageData(columns, cells.length / columns);
  const pixels = new Uint32Array(image.data.buffer);
  for (let cell = 0; cell < cells.length; cell++) pixels[cell] = words[cells[cell]];
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/**
 * A small picture of a board, as an address. The arguments are those of `mosaic`.
 * @param {Parameters<typeof mosaic>} board
 */
export function thumbnail(...board) {
  const image = mosaic(...board);
  const scale = Math.min(1, THUMBNAIL / Math.max(image.width, image.height));
  const canvas = make("canvas", {
    width: Math.ceil(image.width * scale),
    height: Math.ceil(image.height * scale),
  });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL();
}

/**
 * Draws a square once, to be copied many times.
 * @param {number} side in the units that `draw` uses
 * @param {number} pixels
 * @param {(pen: Pen, at: Square) => void} draw
 */
export function stamp(side, pixels, draw) {
  const canvas = new OffscreenCanvas(pixels, pixels);
  const pen = /** @type {Pen} */ (/** @type {unknown} */ (canvas.getContext("2d")));
  pen.scale(pixels / side, pixels / side);
  draw(pen, { x: 0, y: 0, side });
  return canvas.transferToImageBitmap();
}
