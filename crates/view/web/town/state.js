// A town as the history keeps it.

/** @import { Fault } from "web/town/timeline.js" */

/**
 * @typedef {object} TownState
 * @property {string} game its file
 * @property {number[]} points of each level
 * @property {number[][]} moves each an action and a cell, those undone included
 * @property {number} at how many of them the board shows
 * @property {Fault | null} fault what came next in the file that the moves are from
 */

/** @type {(state: TownState, other: TownState) => boolean} */
export const samePuzzle = (state, other) =>
  state.game === other.game && String(state.points) === String(other.points);

/**
 * Whether `moves`, which may be steps, begin with `first`.
 * @param {readonly unknown[][]} moves
 * @param {readonly unknown[][]} first
 */
export const beginsWith = (moves, first) =>
  first.length <= moves.length &&
  first.every(([action, cell], index) => moves[index][0] === action && moves[index][1] === cell);

/** @type {(state: TownState, other: TownState) => boolean} */
export const holds = (state, other) => samePuzzle(state, other) && beginsWith(state.moves, other.moves);
