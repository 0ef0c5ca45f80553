// The screen for solving a maze of any size: for which agents and objective, and the best plan so far.
import { button, counted, enable, field, find, grouped, say } from "web/dom.js";
import { download } from "web/files.js";
import { isOpen, noPlan } from "web/ghosts/advice.js";
import { LETTERS, portray } from "web/ghosts/draw.js";
import { openMaze, saveMaze } from "web/ghosts/play.js";
import { journeys, watch } from "web/ghosts/watch.js";
import { transport } from "web/screen.js";
import { keep, kinds, open, rest, takingTurns } from "web/session.js";
import { limitOf, search } from "web/solver.js";

/** @import { Maze } from "web/ghosts/draw.js" */
/** @import { Replay, Story } from "web/ghosts/watch.js" */

/**
 * @typedef {object} Crowd
 * @property {Maze} maze with all the agents of its scenario
 * @property {number} agents how many of the first are taken
 * @property {string | null} [map] the name of its map's file
 * @property {string} [objective] of the last search
 * @property {boolean} [isSolvers] whether the plan is the solver's, so that a better one may replace it
 * @property {string} [unplanned] why there is no plan
 * @typedef {Crowd & Replay} State
 */

/** As in `src/ghosts/play.rs`. */
const MOST_PLAYED_CELLS = 10_000;

const [count, objective] = [field("agents"), find("objective", HTMLSelectElement)];
/** @type {State} */
let state;
/** @type {Story} */
let story;

/** @param {State} state */
const mazeOf = ({ maze, agents }) => ({
  ...maze,
  starts: maze.starts.slice(0, agents),
  goals: maze.goals.slice(0, agents),
});
/** @param {Replay} replay */
const figures = ({ moves, sum }) =>
  moves && typeof sum === "number" ? [moves[0].length, sum] : [Infinity, Infinity];

kinds.crowd = {
  puzzle: ({ maze, agents }) => [maze.columns, maze.cells, maze.starts, maze.goals, agents],
  shown: ({ maze, map }) => ({ maze, map }),
  holds: (own, other) =>
    String(own.moves) === String(other.moves) ||
    !other.moves ||
    (other.isSolvers && figures(own).every((figure, index) => figure <= figures(other)[index])),
  prepare: async (opened) => ({ card: card(opened), show: (at) => show(opened, at) }),
};

/** @param {State} state */
function card(state) {
  const [steps, sum] = figures(state);
  const plan = sum < Infinity ? `${counted(steps, "step")}, sum ${grouped(sum)}` : "no plan";
  const summary = `${counted(state.agents, "agent")}, ${state.fault ? "an illegal plan" : plan}`;
  return { summary, ...portray(state.maze, mazeOf(state).starts) };
}

/**
 * @param {State} shown
 * @param {number} at
 */
function show(shown, at) {
  const { maze, agents, unplanned } = (state = shown);
  Object.assign(count, { max: maze.starts.length, value: agents });
  objective.value = state.objective ?? objective.value;
  story = journeys(mazeOf(state), state, unplanned);
  watch(story, at, { parts: ["journeys", "crowd"], actions, onRest: rest });
  button("by-hand").hidden = agents > LETTERS || maze.cells.length > MOST_PLAYED_CELLS;
  enable({ "save-plan": state.moves !== undefined });
}

/** Each number of agents is a puzzle of its own. One that has no plan yet is not worth keeping. */
async function takeAgents() {
  if (!count.reportValidity() || count.valueAsNumber === state.agents) return;
  const fewer = { maze: state.maze, map: state.map, agents: count.valueAsNumber };
  await open({ kind: "crowd", state: fewer }, { replaces: !state.moves });
}

async function solve() {
  if (!count.reportValidity()) return;
  const [inHand, sought] = [figures(state), objective.value];
  const measure = Number(sought === "sum-of-costs");
  const noun = ["Makespan", "Sum of costs"][measure];
  const progress = (/** @type {[number | null, number]} */ [best, bound]) =>
    `${best === null ? "No plan yet" : `${noun} ${grouped(best)}`}, at least ${grouped(bound)}`;
  const question = { maze: story.maze, objective: sought, moves: state.fault ? null : state.moves };
  const goOn = (/** @type {any} */ found) => isOpen(found) && { moves: found.replay?.moves };
  const { replay, ...ending } = await search("/ghosts/solve", question, { progress, goOn });
  if (!replay) {
    const unplanned = noPlan(ending);
    keep((state = { ...state, unplanned }), card(state));
    show(state, transport.goal);
    return say(unplanned, "fault");
  }
  const bounds = [0, 1].map((index) => Math.max(replay.bounds[index] ?? 0, state.bounds?.[index] ?? 0));
  const isSolvers = state.isSolvers || figures(replay).some((figure, index) => figure < inHand[index]);
  const plan = isSolvers ? replay : state;
  const solved = { ...state, ...plan, maze: state.maze, objective: sought, bounds, isSolvers };
  keep(solved, card(solved));
  show(solved, 0);
  const [value, before] = [figures(solved)[measure], inHand[measure]];
  const gain = value < before && before < Infinity ? `, down from ${grouped(before)}` : "";
  const [result, bound] = [`${noun} ${grouped(value)}${gain}`, grouped(bounds[measure])];
  if (value === bounds[measure]) say(`${result}: no plan has less.`, "good");
  else say(`${result}, the best found before ${limitOf(ending)}. No plan has less than ${bound}.`);
}

const actions = takingTurns({
  agents: takeAgents,
  solve,
  "by-hand": () => openMaze(story.maze),
  "save-plan": () => download("ghosts.plan", `${JSON.stringify({ paths: story.tracks.paths() })}\n`),
  "save-puzzle": () => saveMaze(story.maze),
});
