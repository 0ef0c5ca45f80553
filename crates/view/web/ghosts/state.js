// A maze and its ghosts as the history keeps them.
import { samePlace } from "web/ghosts/draw.js";

/** @import { Place } from "web/art.js" */
/** @import { Fault, Maze } from "web/ghosts/draw.js" */

/**
 * @typedef {{maze: Maze, typed: string | null}} Draft `typed` is text that is not yet a maze
 * @typedef {object} GhostsState
 * @property {Maze} maze
 * @property {Place[][]} paths for each ghost, its place at each step, those undone included
 * @property {number} at the step that the board shows
 * @property {Place[][]} routes for each ghost, where it is to go after step `routesAt`
 * @property {number} routesAt
 * @property {Fault | null} fault why the routes cannot be followed
 * @property {number} chosen the ghost that takes orders
 * @property {Draft | null} draft another maze, while it is being drawn
 */

/**
 * @param {Maze} maze
 * @returns {GhostsState}
 */
export function fresh(maze) {
  const [paths, routes] = [maze.starts.map((place) => [place]), maze.starts.map(() => [])];
  return { maze, paths, at: 0, routes, routesAt: 0, fault: null, chosen: 0, draft: null };
}

/** @param {Maze} maze */
const inOrder = ({ columns, cells, starts, goals }) => JSON.stringify([columns, cells, starts, goals]);

/** @type {(maze: Maze, other: Maze) => boolean} */
export const sameMaze = (maze, other) => inOrder(maze) === inOrder(other);

/** @type {(places: Place[], first: Place[]) => boolean} */
export const beginsWith = (places, first) =>
  first.length <= places.length && first.every((place, step) => samePlace(place, places[step]));

/** @type {(state: GhostsState, agent: number) => Place[]} A ghost's way to the end of its route. */
const intended = ({ paths, routes, routesAt }, agent) =>
  paths[agent].slice(0, routesAt + 1).concat(routes[agent]);

/** @type {(draft: Draft, other: Draft) => boolean} */
export const sameDraft = (draft, other) => draft.typed === other.typed && sameMaze(draft.maze, other.maze);

/**
 * Whether `state` has all the steps, routes and drawing of `other`.
 * @param {GhostsState} state
 * @param {GhostsState} other
 */
export function holds(state, other) {
  const { draft, maze } = other;
  const drafts = [{ maze, typed: null }, state.draft];
  if (!sameMaze(state.maze, maze) || (draft && !drafts.some((own) => own && sameDraft(own, draft))))
    return false;
  return state.paths.every((path, agent) => {
    const routed = [path, intended(state, agent)].some((way) => beginsWith(way, intended(other, agent)));
    return beginsWith(path, other.paths[agent]) && (other.routes[agent].length === 0 || routed);
  });
}
