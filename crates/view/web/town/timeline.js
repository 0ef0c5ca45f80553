// A game as its start and what each move changed. One board is kept, and changes are done or undone on it.

/**
 * @typedef {[level: number, cells: number[]]} Merge
 * @typedef {[action: number, cell: number, level: number, standing: number, points: number, merges: Merge[],
 *   ceiling: number | null]} Step `ceiling` is the most that the game can come to after it, if worked out
 * @typedef {object} GameHistory
 * @property {number} rows
 * @property {number} columns
 * @property {string} board a digit for each cell
 * @property {string} queue a digit for each tile
 * @property {number} stars
 * @property {number} bombs
 * @property {number} bound
 * @property {Step[]} steps
 * @property {Fault | null} fault
 * @typedef {{text: string, cell: [number, number] | null}} Fault
 * @typedef {{move: number, least: number, most: number}} Loss what a move is proved to lose
 * @typedef {{ceilings: number[][], losses: Loss[], best: number, unplaced: number[], unsettled: number[]}} Review
 *   as `src/town/review.rs` explains
 */

export const [PUT, STAR, BOMB] = [0, 1, 2];
export const KEYWORDS = ["PUT", "STAR", "BOMBER"];

export class Timeline {
  /** The moves made on `board`. */
  at = 0;
  /** How many of them were of each action. */
  used = [0, 0, 0];
  /** The score after each number of moves. */
  scores = [0];
  /** @type {Review | null} Of these very steps. */
  review = null;

  /** @param {GameHistory} game */
  constructor(game) {
    this.game = game;
    this.board = Uint8Array.from(game.board, Number);
    /** @type {Step[]} */
    this.steps = [];
    /** The least ceiling known after each number of moves. */
    this.ceilings = [game.bound];
    this.branch(0, game.steps);
  }

  /**
   * Replaces all that comes after move `at`.
   * @param {number} at
   * @param {Step[]} steps
   */
  branch(at, steps) {
    this.seek(at);
    this.review = null;
    this.steps = this.steps.slice(0, at).concat(steps);
    this.scores.length = this.ceilings.length = at + 1;
    steps.forEach(([, , , , points, , ceiling], index) => {
      this.scores.push(this.scores[at + index] + points);
      this.ceilings.push(Math.min(this.ceilings[at + index], ceiling ?? Infinity));
    });
  }

  /**
   * Takes in a bound that the solver has proved, on the game from move `at`.
   * @param {number} at
   * @param {number} ceiling
   */
  tighten(at, ceiling) {
    for (let move = at; this.ceilings[move] > ceiling; move++) this.ceilings[move] = ceiling;
  }

  /** @param {Review} review */
  accept(review) {
    this.review = review;
    for (const [at, ceiling] of review.ceilings) this.tighten(at, ceiling);
  }

  /** @param {number} at */
  seek(at) {
    for (; this.at < at; this.at++) {
      const [action, cell, , standing, , merges] = this.steps[this.at];
      for (const [, cells] of merges) for (const merged of cells) this.board[merged] = 0;
      this.board[cell] = standing;
      this.used[action]++;
    }
    for (; this.at > at; this.at--) {
      const [action, cell, level, , , merges] = this.steps[this.at - 1];
      for (const [level, cells] of merges) for (const merged of cells) this.board[merged] = level;
      this.board[cell] = action === BOMB ? level : 0;
      this.used[action]--;
    }
  }

  /**
   * @param {number} cell
   * @returns {[row: number, column: number]}
   */
  place(cell) {
    return [Math.floor(cell / this.game.columns), cell % this.game.columns];
  }
}
