// A board that can be panned, zoomed and pointed at. It has two layers, and redraws the lower one only when
// the view changes, so that a frame costs no more than what moves.
import { DARK, freshPen, theme } from "web/art.js";
import { arrows, find, onControls, onKeys, part } from "web/dom.js";

/** @import { Pen, Place, Square } from "web/art.js" */

/**
 * @typedef {object} Stroke a drag that draws
 * @property {(place: Place) => void} reach
 * @property {(kept: boolean) => void} end it is not kept if it turns out to be half of a pinch
 * @typedef {object} Board what is shown, and what pointing at it does
 * @property {(pen: Pen) => void} [drawBackdrop]
 * @property {(pen: Pen) => void} [drawActors]
 * @property {(place: Place, how: "touch" | "click" | "second click") => void} [onTap]
 * @property {(place: Place | null) => void} [onHover]
 * @property {(first: Place) => Stroke | undefined} [brush] if there is one, a drag draws instead of panning
 */

const PADDING = 12;
const LARGEST_FITTED_CELL = 128;
const LARGEST_CELL = 160;
/** A board whose cells are smaller than this invites zooming, so it takes over the wheel and touches. */
const COMFORTABLE_CELL = 18;
const TAP_SLACK = 6;
const SETTLE_MS = 150;
const KEY_PAN = 80;
/** The least side of a cell at which a grid is drawn. */
const GRIDDED = 6;

export class Viewport {
  rows = 1;
  columns = 1;
  /** The side of a cell, and the board's top left corner, in CSS pixels. */
  cell = 1;
  left = 0;
  top = 0;
  /** Whether the view is changing, so that costly detail had better wait. */
  moving = false;

  /** @type {Board} */
  screen = {};

  #stage = part("stage");
  #actors = find("actors", HTMLCanvasElement);
  #width = 0;
  #height = 0;
  #fitted = true;
  /** @type {Map<number, {x: number, y: number}>} */
  #pointers = new Map();
  #travel = 0;
  /** @type {Stroke | undefined} */
  #stroke;
  #clicks = 0;
  #hovered = "";
  #stale = { backdrop: false, actors: false };
  #settling = 0;

  constructor() {
    new ResizeObserver(() => this.#measure()).observe(this.#stage);
    DARK.addEventListener("change", () => this.redrawAll());
    const [closer, farther, whole] = [() => this.#zoom(1.5), () => this.#zoom(1 / 1.5), () => this.fit()];
    const pans = arrows((down, right) => this.#pan(-right * KEY_PAN, -down * KEY_PAN), "shift+");
    onControls(() => ({ "zoom-in": closer, "zoom-out": farther, "zoom-fit": whole }));
    onKeys(() => ({ "+": closer, "=": closer, "-": farther, 0: whole, ...pans }));
    this.#actors.addEventListener("mousedown", (event) => (this.#clicks = event.detail));
    this.#actors.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.#actors.addEventListener("pointerdown", (event) => this.#down(event));
    this.#actors.addEventListener("pointermove", (event) => this.#move(event));
    this.#actors.addEventListener("pointerup", (event) => this.#up(event));
    this.#actors.addEventListener("pointercancel", (event) => {
      this.#pointers.delete(event.pointerId);
      this.#endStroke(false);
    });
    this.#actors.onpointerleave = (event) => event.pointerType === "touch" || this.#hover(null);
  }

  /** @param {{rows: number, columns: number}} size */
  setBoard({ rows, columns }) {
    if (rows === this.rows && columns === this.columns) return this.redrawAll();
    Object.assign(this, { rows, columns });
    this.#stage.style.setProperty("--shape", String(Math.min(Math.max(columns / rows, 0.8), 2.4)));
    this.fit();
  }

  fit() {
    this.#fitted = true;
    this.cell = this.#fittedCell();
    this.#settle();
  }

  /**
   * @param {number} row
   * @param {number} column
   * @returns {Square}
   */
  square(row, column) {
    return { x: this.left + column * this.cell, y: this.top + row * this.cell, side: this.cell };
  }

  /**
   * @param {Place} place
   * @returns {Place} the nearest on the board
   */
  nearest([row, column]) {
    return [Math.max(0, Math.min(row, this.rows - 1)), Math.max(0, Math.min(column, this.columns - 1))];
  }

  /** The top left cell in view. */
  get corner() {
    return this.nearest(this.#placeAt(PADDING, PADDING));
  }

  /**
   * Pans no further than it takes to have a cell in view, with room round it.
   * @param {Place} place
   */
  reveal(place) {
    const { x, y, side } = this.square(...place);
    /** @type {(start: number, room: number) => number} */
    const shift = (start, room) => {
      const margin = Math.min(room / 4, (room - side) / 2);
      return Math.max(margin - start, 0) + Math.min(room - margin - side - start, 0);
    };
    const [right, down] = [shift(x, this.#width), shift(y, this.#height)];
    if (!this.#fitted && (right || down)) this.#pan(right, down);
  }

  /**
   * Zooms in on a cell, if cells are too small to tell apart.
   * @param {Place} place
   */
  closeIn(place) {
    if (this.cell < COMFORTABLE_CELL) this.#zoom(COMFORTABLE_CELL / this.cell);
    const { x, y, side } = this.square(...place);
    this.#pan((this.#width - side) / 2 - x, (this.#height - side) / 2 - y);
  }

  /**
   * The board's edge, and the lines between its cells.
   * @param {Pen} pen
   */
  grid(pen) {
    const { left, top, cell } = this;
    const [width, height] = [this.columns * cell, this.rows * cell];
    pen.fillStyle = theme("line");
    if (cell >= GRIDDED) {
      const [[firstRow, firstColumn], [lastRow, lastColumn]] = this.#visible();
      for (let row = firstRow; row <= lastRow; row++) pen.fillRect(left, top + row * cell, width, 1);
      for (let column = firstColumn; column <= lastColumn; column++) {
        pen.fillRect(left + column * cell, top, 1, height);
      }
    }
    Object.assign(pen, { strokeStyle: theme("wall"), lineWidth: 2 });
    pen.beginPath();
    pen.roundRect(left - 1, top - 1, width + 2, height + 2, Math.max(3, cell * 0.32));
    pen.stroke();
  }

  /**
   * Numbers the columns along the top and the rows down the left, from 0.
   * @param {Pen} pen
   */
  rulers(pen) {
    const every = [1, 2, 5, 10, 20, 50, 100, 200, 500].find((cells) => cells * this.cell >= 36) ?? 1000;
    const [first, last] = this.#visible();
    Object.assign(pen, { font: "10px system-ui, sans-serif", textAlign: "center", lineJoin: "round" });
    Object.assign(pen, { fillStyle: theme("text"), strokeStyle: theme("floor"), lineWidth: 4 });
    for (const axis of [0, 1]) {
      for (let index = Math.ceil(first[axis] / every) * every; index <= last[axis]; index += every) {
        const along = (index + 0.5) * this.cell;
        const [x, y] =
          axis === 0
            ? [Math.max(this.left - 13, 12), this.top + along + 3]
            : [this.left + along, Math.max(this.top - 4, 9)];
        pen.strokeText(String(index), x, y);
        pen.fillText(String(index), x, y);
      }
    }
  }

  /** The first and the last cell in view. */
  #visible() {
    return [this.nearest(this.#placeAt(0, 0)), this.nearest(this.#placeAt(this.#width, this.#height))];
  }

  /** @param {Square} at */
  shows({ x, y, side }) {
    return x + side > 0 && y + side > 0 && x < this.#width && y < this.#height;
  }

  /** @param {(row: number, column: number) => void} visit called for each cell in view */
  eachVisible(visit) {
    const [[firstRow, firstColumn], [lastRow, lastColumn]] = this.#visible();
    for (let row = firstRow; row <= lastRow; row++) {
      for (let column = firstColumn; column <= lastColumn; column++) visit(row, column);
    }
  }

  /**
   * Stretches an image over the board.
   * @param {Pen} pen
   * @param {CanvasImageSource} image
   */
  cover(pen, image) {
    pen.imageSmoothingEnabled = this.cell * devicePixelRatio < 1.5;
    pen.drawImage(image, this.left, this.top, this.columns * this.cell, this.rows * this.cell);
  }

  redraw() {
    if (!this.#stale.actors) requestAnimationFrame(() => this.#draw());
    this.#stale.actors = true;
  }

  redrawAll() {
    this.#stale.backdrop = true;
    this.redraw();
  }

  /** Draws at once, for a caller that is itself inside an animation frame. */
  redrawNow() {
    this.#stale.actors = true;
    this.#draw();
  }

  #draw() {
    const { backdrop, actors } = this.#stale;
    this.#stale = { backdrop: false, actors: false };
    if (backdrop) this.screen.drawBackdrop?.(freshPen(find("backdrop", HTMLCanvasElement)));
    if (actors) this.screen.drawActors?.(freshPen(this.#actors));
  }

  #measure() {
    [this.#width, this.#height] = [this.#actors.clientWidth, this.#actors.clientHeight];
    if (this.#fitted) this.fit();
    else this.#settle();
  }

  #fittedCell() {
    const [across, down] = [this.#width, this.#height].map((side) => Math.max(side - 2 * PADDING, 1));
    const cell = Math.min(across / this.columns, down / this.rows, LARGEST_FITTED_CELL);
    return cell >= 8 ? Math.floor(cell) : cell;
  }

  /** Keeps the board in view, and in the middle where it is smaller than the stage. */
  #settle() {
    /** @type {(start: number, length: number, room: number) => number} */
    const hold = (start, length, room) =>
      length <= room - 2 * PADDING
        ? Math.round((room - length) / 2)
        : Math.min(PADDING, Math.max(start, room - PADDING - length));
    this.left = hold(this.left, this.columns * this.cell, this.#width);
    this.top = hold(this.top, this.rows * this.cell, this.#height);
    this.#stage.classList.toggle("roaming", this.#roams());
    // The browser tests find a cell on the screen by this.
    this.#stage.dataset.view = [this.left, this.top, this.cell].join(" ");
    this.redrawAll();
  }

  #roams() {
    return !this.#fitted || this.cell < COMFORTABLE_CELL;
  }

  /** @param {number} factor */
  #zoom(factor, x = this.#width / 2, y = this.#height / 2) {
    const least = this.#fittedCell();
    const cell = Math.max(least, Math.min(this.cell * factor, LARGEST_CELL));
    const growth = cell / this.cell - 1;
    this.#fitted = cell === least;
    this.cell = cell;
    this.#pan((this.left - x) * growth, (this.top - y) * growth);
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  #pan(right, down) {
    this.left += right;
    this.top += down;
    this.moving = true;
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      this.moving = false;
      this.redrawAll();
    }, SETTLE_MS);
    this.#settle();
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    if (!event.ctrlKey && !this.#roams()) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.#zoom(Math.exp(-pixels / 400), event.offsetX, event.offsetY);
  }

  /** @param {PointerEvent} event */
  #down(event) {
    if (event.button !== 0) return;
    this.#actors.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    const place = this.#pointers.size === 1 ? this.#pointedAt(event) : null;
    this.#travel = place ? 0 : Infinity;
    this.#endStroke(false);
    this.#stroke = place ? this.screen.brush?.(place) : undefined;
  }

  /** @param {boolean} kept */
  #endStroke(kept) {
    this.#stroke?.end(kept);
    this.#stroke = undefined;
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return this.#hover(event.pointerType === "touch" ? null : this.#pointedAt(event));
    const now = { x: event.offsetX, y: event.offsetY };
    this.#pointers.set(event.pointerId, now);
    this.#travel += Math.hypot(now.x - last.x, now.y - last.y);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== now);
    if (other) {
      const [before, after] = [last, now].map(({ x, y }) => Math.hypot(x - other.x, y - other.y) || 1);
      this.#zoom(after / before, other.x, other.y);
    } else if (this.#stroke) {
      // A quick drag reports few points, so the cells between them are visited too.
      const parts = Math.ceil((2 * Math.hypot(now.x - last.x, now.y - last.y)) / this.cell);
      for (let left = parts - 1; left >= 0; left--) {
        const [x, y] = [now.x + ((last.x - now.x) * left) / parts, now.y + ((last.y - now.y) * left) / parts];
        this.#stroke.reach(this.nearest(this.#placeAt(x, y)));
      }
    } else if (this.#travel > TAP_SLACK && !this.#fitted) {
      this.#pan(now.x - last.x, now.y - last.y);
    }
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const tapped = this.#pointers.delete(event.pointerId) && this.#travel <= TAP_SLACK && !this.#stroke;
    const place = this.#pointedAt(event);
    this.#endStroke(true);
    if (!tapped || !place) return;
    const click = this.#clicks > 1 ? "second click" : "click";
    this.screen.onTap?.(place, event.pointerType === "touch" ? "touch" : click);
  }

  /** @param {Place | null} place */
  #hover(place) {
    if (String(place) !== this.#hovered) this.screen.onHover?.(place);
    this.#hovered = String(place);
  }

  /** @param {PointerEvent} event */
  #pointedAt(event) {
    const place = this.#placeAt(event.offsetX, event.offsetY);
    return String(place) === String(this.nearest(place)) ? place : null;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Place}
   */
  #placeAt(x, y) {
    return [Math.floor((y - this.top) / this.cell), Math.floor((x - this.left) / this.cell)];
  }
}
