// Drawing a town: its buildings, a move under way, and the preview of one.
import { ART, label, markFault, mosaic, paint, paintSprite, scaled, shifted, stamp, theme } from "web/art.js";
import { grouped } from "web/dom.js";
import { viewport } from "web/screen.js";
import { BOMB, STAR } from "web/town/timeline.js";

/** @import { Pen, Square } from "web/art.js" */
/** @import { Step, Timeline } from "web/town/timeline.js" */

// The least sides of a cell, in pixels, for a digit and for a drawing.
const NUMBERED = 11;
const DRAWN = 26;
/** Up to this level a solid tile is dark. */
const DARKEST_LEVELS = 4;

/**
 * @param {Pen} pen
 * @param {number} level
 * @param {Square} at
 */
export function drawTile(pen, level, at) {
  const drawn = at.side >= DRAWN;
  const { tint, solid, sprite } = ART.buildings[level - 1];
  paint(pen, ART.tile, at, drawn ? tint : solid);
  if (drawn) {
    paintSprite(pen, sprite, at);
    label(pen, String(level), shifted(at, -0.29, -0.27), at.side * (at.side < 44 ? 0.32 : 0.24), ART.ink);
  } else {
    label(pen, String(level), at, at.side * 0.68, level <= DARKEST_LEVELS ? "#fff" : ART.ink);
  }
}

/** @param {number} points */
export const signed = (points) => (points < 0 ? "−" : "+") + grouped(Math.abs(points));

/** @param {number} share */
const ease = (share) => share * share * (3 - 2 * share);

export class TownView {
  /** @type {Map<number, ImageBitmap>} Each level's tile at the present zoom. */
  #stamps = new Map();

  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
  }

  /** @param {number} cell */
  square(cell) {
    return viewport.square(...this.timeline.place(cell));
  }

  /** @param {number} at the move to have in view, or the fault that follows it */
  reveal(at) {
    const { timeline } = this;
    const fault = at === timeline.steps.length ? timeline.game.fault?.cell : null;
    if (fault) viewport.reveal(viewport.nearest(fault));
    else if (at > 0) viewport.reveal(timeline.place(timeline.steps[at - 1][1]));
  }

  /**
   * @param {Pen} pen
   * @param {number} time
   */
  draw(pen, time) {
    const { timeline } = this;
    timeline.seek(Math.ceil(time));
    const last = timeline.steps[timeline.at - 1];
    const moving = time < timeline.at && viewport.cell >= NUMBERED;
    this.#buildings(pen, moving ? last[1] : -1);
    if (moving) this.#animate(pen, last, time % 1);
    else if (last) this.#trace(pen, last);
    const { fault } = timeline.game;
    if (fault?.cell && time === timeline.steps.length)
      markFault(pen, viewport.square(...viewport.nearest(fault.cell)));
  }

  /**
   * What a move would do: the buildings that it gathers lean towards its cell, which shows what they become.
   * @param {Pen} pen
   * @param {Step} step
   */
  preview(pen, [action, cell, , standing, points, merges]) {
    const at = this.square(cell);
    for (const [level, cells] of merges) {
      for (const from of cells.map((merged) => this.square(merged))) {
        paint(pen, ART.tile, scaled(from, 1.04), theme("floor"));
        paint(pen, ART.tile, from, theme("wash"));
        paint(pen, ART.tile, from, theme("accent"), 3);
        const lean = [at.x - from.x, at.y - from.y].map((gap) => 0.06 * Math.sign(gap));
        this.#stamp(pen, level, scaled(shifted(from, lean[0], lean[1]), 0.76));
      }
    }
    pen.globalAlpha = 0.8;
    if (action !== BOMB) this.#stamp(pen, standing, at);
    pen.globalAlpha = 1;
    if (action === BOMB) paintSprite(pen, ART.bomb, scaled(at, 0.8));
    if (action === STAR) paintSprite(pen, ART.star, scaled(shifted(at, 0.28, -0.28), 0.45));
    this.#badge(pen, signed(points), shifted(at, 0, 0.42));
  }

  /**
   * @param {Pen} pen
   * @param {number} cell
   * @param {string} colour
   * @param {number[]} [dashes]
   */
  outline(pen, cell, colour, dashes = []) {
    const at = this.square(cell);
    pen.setLineDash(dashes);
    const width = Math.max(4, Math.min(200 / at.side, 20));
    paint(pen, ART.tile, scaled(at, Math.max(1.02, 10 / at.side)), colour, width);
    pen.setLineDash([]);
  }

  /** @param {Pen} pen */
  plots(pen) {
    this.#stamps.clear();
    if (viewport.cell < NUMBERED) return;
    pen.fillStyle = theme("plot");
    viewport.eachVisible((row, column) => {
      const { x, y, side } = scaled(viewport.square(row, column), 0.92);
      pen.roundRect(x, y, side, side, side * 0.16);
    });
    pen.fill();
  }

  /**
   * @param {Pen} pen
   * @param {number} hidden a cell to leave out
   */
  #buildings(pen, hidden) {
    const { board } = this.timeline;
    if (viewport.cell < NUMBERED) {
      const palette = [theme("plot"), ...ART.buildings.map(({ solid }) => solid)];
      return viewport.cover(pen, mosaic(viewport.columns, board, palette));
    }
    viewport.eachVisible((row, column) => {
      const cell = row * viewport.columns + column;
      if (board[cell] && cell !== hidden) this.#stamp(pen, board[cell], viewport.square(row, column));
    });
  }

  /**
   * The tile lands, and then each merge of the chain slides into it in turn.
   * @param {Pen} pen
   * @param {Step} step
   * @param {number} share
   */
  #animate(pen, [action, cell, level, , , merges], share) {
    const at = this.square(cell);
    if (action === BOMB) {
      this.#stamp(pen, level, scaled(at, 1 - ease(share)));
      return paintSprite(pen, ART.bomb, at);
    }
    const phases = share * (merges.length + 1);
    const phase = Math.floor(phases);
    merges.forEach(([level, cells], index) => {
      if (index + 1 < phase) return;
      const slid = index + 1 === phase ? ease(phases % 1) : 0;
      for (const { x, y, side } of cells.map((merged) => this.square(merged))) {
        this.#stamp(pen, level, { x: x + (at.x - x) * slid, y: y + (at.y - y) * slid, side });
      }
    });
    if (phase > 0) this.#stamp(pen, merges[phase - 1][0], at);
    else if (action === STAR) paintSprite(pen, ART.star, at);
    else this.#stamp(pen, level, scaled(at, 0.6 + 0.4 * ease(phases)));
  }

  /**
   * Where the last move was made, and a faint print of what it took.
   * @param {Pen} pen
   * @param {Step} step
   */
  #trace(pen, [action, cell, , , , merges]) {
    pen.globalAlpha = 0.3;
    for (const [level, cells] of merges) {
      for (const merged of cells) this.#stamp(pen, level, scaled(this.square(merged), 0.45));
    }
    if (action === BOMB) paintSprite(pen, ART.bomb, scaled(this.square(cell), 0.6));
    pen.globalAlpha = 1;
    this.outline(pen, cell, theme("muted"));
  }

  /**
   * @param {Pen} pen
   * @param {string} text
   * @param {Square} at
   */
  #badge(pen, text, at) {
    const width = 14 + 8 * text.length;
    pen.fillStyle = theme("accent");
    pen.beginPath();
    pen.roundRect(at.x + (at.side - width) / 2, at.y + at.side / 2 - 10, width, 20, 10);
    pen.fill();
    label(pen, text, at, 12, theme("on-accent"));
  }

  /**
   * @param {Pen} pen
   * @param {number} level
   * @param {Square} at
   */
  #stamp(pen, level, { x, y, side }) {
    const { cell } = viewport;
    const image =
      this.#stamps.get(level) ??
      stamp(cell, Math.ceil(cell * devicePixelRatio), (own, at) => drawTile(own, level, at));
    this.#stamps.set(level, image);
    pen.drawImage(image, x, y, side, side);
  }
}
