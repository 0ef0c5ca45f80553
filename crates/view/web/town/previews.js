// What a move would do on each cell. A block of cells is asked for at once, and with the board alone.
import { ask } from "web/questions.js";
import { BOMB, PUT, STAR } from "web/town/timeline.js";

/** @import { Step, Timeline } from "web/town/timeline.js" */

/** @typedef {{step?: Step, illegal?: string}} Preview */

/** The side of a block; `src/town/play.rs` takes no more cells than one holds. */
const BLOCK = 20;

export class Previews {
  /** @type {Map<string, Promise<Preview[]>>} */
  #blocks = new Map();
  /** @type {Step | Timeline | undefined} What led to the position that the blocks are of. */
  #cause;

  /**
   * @param {Timeline} timeline
   * @param {number[]} points
   * @param {number} at a number of moves
   * @param {number} action
   * @param {number} cell
   */
  async of(timeline, points, at, action, cell) {
    const cause = timeline.steps[at - 1] ?? timeline;
    if (cause !== this.#cause) [this.#cause, this.#blocks] = [cause, new Map()];
    const { rows, columns, queue, stars, bombs } = timeline.game;
    const [top, left] = timeline.place(cell).map((index) => index - (index % BLOCK));
    const cells = [];
    for (let row = top; row < Math.min(top + BLOCK, rows); row++) {
      for (let column = left; column < Math.min(left + BLOCK, columns); column++)
        cells.push(row * columns + column);
    }
    const [blocks, key] = [this.#blocks, [action, top, left].join()];
    let block = blocks.get(key);
    if (!block) {
      timeline.seek(at);
      const { board, used } = timeline;
      const supplies = {
        tile: Number(queue[used[PUT]] ?? 0),
        stars: stars - used[STAR],
        bombs: bombs - used[BOMB],
      };
      block = ask("/town/previews", {
        rows,
        columns,
        board: board.join(""),
        ...supplies,
        points,
        action,
        cells,
      });
      blocks.set(key, block);
      block.catch(() => blocks.delete(key));
    }
    return (await block)[cells.indexOf(cell)];
  }
}
