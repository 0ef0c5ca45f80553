// The screen on which a lifelong fleet plays as it is planned.
import { counted, enable, field, find, grouped } from "web/dom.js";
import { download } from "web/files.js";
import { portray } from "web/ghosts/draw.js";
import { listLags } from "web/ghosts/watch.js";
import { Fleet } from "web/lifelong/watch.js";
import { transport } from "web/screen.js";
import { keep, kinds, rest, takingTurns } from "web/session.js";
import { ask, search } from "web/solver.js";

/** @import { Run } from "web/lifelong/watch.js" */
/** @typedef {[letters: string, arrived: number[], seconds: number]} Step */

/** How often new steps are shown, and how often they are stored, in milliseconds. */
const [SHOW_MS, KEEP_MS] = [200, 3000];
/** About how many steps' time the planner takes before the first, for the progress bar. */
const PREPARATION = 150;

const [more, moves, pace] = [
  field("more"),
  find("moves", HTMLSelectElement),
  find("step-time", HTMLSelectElement),
];
/** @type {Run} */
let state;
/** @type {Fleet} */
let fleet;

kinds.fleet = {
  puzzle: ({ map, maze, tasks }) => [map, maze.starts, tasks],
  shown: ({ map, maze, tasks }) => ({ fleet: { map, maze, tasks } }),
  holds: (/** @type {Run} */ own, /** @type {Run} */ other) =>
    (own.turns === other.turns || other.times.length === 0) &&
    own.moves.every((letters, agent) => letters.startsWith(other.moves[agent])),
  prepare: async (opened) => ({ card: card(opened), show: (at) => show(opened, at) }),
  begin: () => state.times.length === 0 && !state.fault && run(),
};

/** @param {Run} run */
function card({ maze, times, arrivals }) {
  const figures = [
    counted(arrivals.length, "robot"),
    counted(times.length, "step"),
    counted(arrivals.flat().length, "goal"),
  ];
  return { summary: figures.join(", "), ...portray(maze, maze.starts) };
}

/**
 * @param {Run} shown
 * @param {number} at
 */
function show(shown, at) {
  (fleet = new Fleet((state = shown))).watch(at, { parts: ["run"], actions, onRest: rest });
  moves.value = state.turns ? "turning" : "plain";
  enable({ "save-plan": true });
}

/** Goes on from the last legal step, or under other moves from the start. */
async function run() {
  if (!more.reportValidity()) return;
  const [turns, steps, seconds] = [moves.value === "turning", more.valueAsNumber, Number(pace.value)];
  const blank = { turns, moves: state.moves.map(() => ""), arrivals: state.moves.map(() => []), times: [] };
  const start = { ...state, ...(turns !== state.turns && blank), fault: null };
  keep(start, card(start));
  show(start, Infinity);
  fleet.span = start.times.length + steps;
  /** @type {Step[]} */
  let heard = [];
  let [shown, kept] = [0, performance.now()];
  const catchUp = (isLast = false) => {
    append(heard.slice(shown));
    shown = heard.length;
    if (!isLast && performance.now() < kept + KEEP_MS) return;
    kept = performance.now();
    const [times, arrivals] = [
      start.times.concat(heard.map(([, , time]) => time)),
      structuredClone(fleet.arrivals),
    ];
    keep((state = { ...start, moves: fleet.tracks.moves, arrivals, times }), card(state));
    listLags();
  };
  const timer = setInterval(catchUp, SHOW_MS);
  const progress = (/** @type {Step} */ step) =>
    `Planned ${grouped(heard.push(step))} of ${grouped(steps)} steps`;
  try {
    const time = (PREPARATION + steps) * seconds;
    const answer = await search("/lifelong/run", { ...start, more: [steps, seconds] }, { progress, time });
    // A worker that is stopped gives no answer, but it has told every step.
    heard = answer.steps ?? heard;
  } finally {
    clearInterval(timer);
    catchUp(true);
  }
}

/**
 * The clock follows new steps, unless it has been paused or put back.
 * @param {Step[]} steps
 */
function append(steps) {
  if (steps.length === 0) return;
  const { tracks, arrivals } = fleet;
  steps.forEach(([, arrived], index) =>
    arrived.forEach((agent) => arrivals[agent].push(tracks.steps + index + 1)),
  );
  tracks.extend(arrivals.map((_, agent) => steps.map(([letters]) => letters[agent]).join("")));
  fleet.count();
  const follows = transport.goal === transport.length;
  transport.length = tracks.steps;
  if (follows) transport.play();
  else transport.announce();
}

const actions = takingTurns({
  run,
  "save-plan": async () => download("result.json", await ask("/lifelong/write", state)),
});
