// The screen that replays agents, from one to many thousands.
import { scaled, theme } from "web/art.js";
import { button, counted, DATA, field, focusBoard, grouped, make, part, press, say, show } from "web/dom.js";
import { MazeView, nameOf, samePlace } from "web/ghosts/draw.js";
import { Tracks } from "web/ghosts/tracks.js";
import { enter, transport, viewport } from "web/screen.js";

/** @import { Pen, Place } from "web/art.js" */
/** @import { Fault, Maze } from "web/ghosts/draw.js" */
/** @import { Screen } from "web/screen.js" */

/**
 * @typedef {object} Replay a plan as far as it is legal; see `src/ghosts/data.rs`
 * @property {string[]} [moves]
 * @property {number[]} [delays] of the agents, or of the first of very many
 * @property {number | null} [sum] of costs, if there is a whole and legal plan
 * @property {(number | null)[]} [bounds] on the makespan and on the sum of costs
 * @property {Fault | null} [fault]
 * @typedef {object} Story what differs between one journey for each agent and a lifetime of them
 * @property {Maze} maze
 * @property {Tracks} tracks
 * @property {Fault | null} fault
 * @property {(agent: number, step: number) => {goal: Place, first: number, last: number}} trip that it is on
 * @property {number[]} lags by which the agents are ranked
 * @property {(agent: number, step: number) => string} describe
 * @property {(step: number) => void} report fills in the figures and the message
 * @property {boolean} [goalsMove]
 * @property {MazeView["figure"]} [figure]
 */

/** Above this many agents, paths are hairlines and wait until the view is still. */
const FEW_PATHS = 50;
/** How near a click must come to a ghost, and the least side of a cell of the heat map, in pixels. */
const [REACH, LEAST_HEAT] = [14, 5];
const MOST_RANKED = 6;
/** From the least waiting to the most. The style sheet's legend has the same. */
const HEAT = ["#ffe08a", "#ffb54d", "#f7812f", "#e04a22", "#a8141f"];

const finder = field("finder");
/** @type {Record<string, boolean>} */
const layers = { goals: true, paths: false, heat: false, coordinates: false };
/** @type {Story} */
let story;
/** @type {MazeView} */
let view;
/** @type {number | null} */
let followed = null;

const now = () => Math.floor(transport.time);
const agents = () => [...story.maze.starts.keys()];
const ranked = () => agents().sort((one, other) => (story.lags[other] ?? -1) - (story.lags[one] ?? -1));

/** @param {Pen} pen */
function drawHeat(pen) {
  const [{ holdUps }, { columns }] = [story.tracks, story.maze];
  const hot = [...holdUps.keys()]
    .filter((cell) => holdUps[cell])
    .sort((one, other) => holdUps[one] - holdUps[other]);
  const most = holdUps[hot[hot.length - 1]] ?? 0;
  show({ "most-waits": counted(most, "step") });
  for (const cell of hot) {
    const square = viewport.square(Math.floor(cell / columns), cell % columns);
    const { x, y, side } = scaled(square, Math.max(1, LEAST_HEAT / square.side));
    // The square root keeps one long wait from hiding all the others.
    pen.fillStyle = HEAT[Math.round((HEAT.length - 1) * Math.sqrt((holdUps[cell] - 1) / (most - 1 || 1)))];
    pen.fillRect(x, y, side, side);
  }
}

/** @param {number} agent */
function cornersOf(agent) {
  const { first, last } = story.trip(agent, now());
  return story.tracks.corners(agent, first, last);
}

/**
 * The goals and the paths, which are part of the backdrop unless they change with time.
 * @param {Pen} pen
 */
function drawTrips(pen) {
  const few = agents().length <= FEW_PATHS;
  const width = few ? Math.max(1.5, viewport.cell * 0.09) : 1 / devicePixelRatio;
  pen.globalAlpha = few ? 1 : 0.45;
  if (layers.paths && (few || !viewport.moving))
    for (const agent of agents()) view.path(pen, agent, cornersOf(agent), width);
  pen.globalAlpha = 1;
  const goals = agents().map((agent) => story.trip(agent, now()).goal);
  if (layers.goals && !layers.heat) view.goals(pen, goals);
}

/**
 * The crowd fades for the heat map, and for one agent that is drawn over it with its path and goal.
 * @param {Pen} pen
 */
function drawActors(pen) {
  const { tracks, fault, goalsMove } = story;
  if (goalsMove) drawTrips(pen);
  pen.globalAlpha = layers.heat ? 0.15 : followed === null ? 1 : 0.45;
  view.ghosts(pen, tracks.place, transport.time, null);
  pen.globalAlpha = 1;
  if (followed !== null) {
    const width = Math.max(3, viewport.cell * 0.16);
    view.path(pen, followed, cornersOf(followed), width + 3, theme("text"));
    view.path(pen, followed, cornersOf(followed), width);
    const { place } = view.between(tracks.place, followed, transport.time);
    view.single(pen, followed, [story.trip(followed, now()).goal, place], transport.time);
  }
  if (fault && transport.time === tracks.steps) view.fault(pen, fault);
  if (layers.coordinates) viewport.rulers(pen);
}

function report() {
  const { maze, tracks, fault } = story;
  story.report(now());
  if (fault && now() === tracks.steps) say(`Illegal plan: ${fault.text}`, "fault");
  else if (followed !== null) {
    const [place, { goal }] = [tracks.place(followed, now()), story.trip(followed, now())];
    const where = `stands on [${place.join(", ")}]; its goal is [${goal.join(", ")}]`;
    say(`Agent ${nameOf(maze, followed)} ${where}. ${story.describe(followed, now())}`);
  }
}

/** @param {number | null} agent */
function follow(agent, closely = true) {
  followed = agent;
  finder.value = agent === null ? "" : nameOf(story.maze, agent);
  if (agent !== null && closely) viewport.closeIn(story.tracks.place(agent, Math.round(transport.time)));
  report();
  viewport.redraw();
}

/** Takes an agent's number or, where they have letters, its letter. */
function findTyped() {
  const typed = finder.value.trim().toUpperCase();
  const agent = agents().find((agent) => [String(agent), nameOf(story.maze, agent)].includes(typed));
  if (typed !== "" && agent === undefined)
    return say(`There is no agent ${typed}: they go from ${finder.placeholder}.`, "fault");
  follow(agent ?? null);
  focusBoard();
}
finder.addEventListener("keydown", ({ key }) => key === "Enter" && findTyped());

/** @param {Place} place */
function pick([row, column]) {
  const gaps = agents().map((agent) => {
    const place = story.tracks.place(agent, Math.round(transport.time));
    return Math.hypot(place[0] - row, place[1] - column) * viewport.cell;
  });
  const nearest = gaps.reduce((best, gap, agent) => (gap < gaps[best] ? agent : best), 0);
  follow(gaps[nearest] <= REACH && nearest !== followed ? nearest : null, false);
  pointAt([row, column]);
}

/** @param {Place | null} place */
function pointAt(place) {
  const waits = place && layers.heat ? story.tracks.holdUps[place[0] * story.maze.columns + place[1]] : 0;
  const holdUp = waits ? ` · held up for ${counted(waits, "step")}` : "";
  show({ where: place ? `[${place.join(", ")}]${holdUp}` : "" });
}

/** @param {typeof layers} changes */
function setLayers(changes) {
  for (const [layer, shown] of Object.entries(Object.assign(layers, changes))) press(button(layer), shown);
  part("heat-legend").hidden = !layers.heat;
  viewport.redrawAll();
}

export function listLags() {
  const { maze, lags } = story;
  const late = ranked().filter((agent, rank) => rank < MOST_RANKED && lags[agent]);
  const label = (/** @type {number} */ agent) => `${nameOf(maze, agent)}: ${grouped(lags[agent])}`;
  const buttons = late.map((agent) =>
    make("button", { textContent: label(agent), onclick: () => follow(agent) }),
  );
  part("lags").replaceChildren(...buttons);
  part("lagging").hidden = late.length === 0;
}

/**
 * @param {Story} told
 * @param {number} at
 * @param {Screen} own parts, controls and keys besides
 */
export function watch(told, at, own) {
  [story, view, followed] = [told, new MazeView(viewport, told.maze), null];
  const { maze, tracks } = story;
  view.figure = story.figure ?? view.figure;
  listLags();
  finder.value = "";
  finder.placeholder = `${nameOf(maze, 0)} to ${nameOf(maze, maze.starts.length - 1)}`;
  setLayers({ coordinates: maze.starts.length > FEW_PATHS });
  const [goals, paths, heat, coordinates] = Object.keys(layers).map(
    (layer) => () => setLayers({ [layer]: !layers[layer] }),
  );
  /** @type {Screen} */
  const screen = {
    ...own,
    parts: ["board", "clock", "replay", "agents", ...own.parts],
    actions: { goals, paths, heat, coordinates, find: findTyped, ...own.actions },
    keys: {
      ...transport.keys,
      ...{ g: goals, p: paths, h: heat, c: coordinates },
      "/": () => (finder.focus(), finder.select()),
      d: () => follow(ranked()[(ranked().indexOf(followed ?? -1) + 1) % maze.starts.length]),
      escape: () => follow(null),
    },
    drawBackdrop(pen) {
      view.walls(pen);
      own.drawBackdrop?.(pen);
      if (layers.heat) drawHeat(pen);
      if (!story.goalsMove) drawTrips(pen);
    },
    drawActors,
    onTap: pick,
    onHover: pointAt,
    onTime() {
      if (followed !== null) viewport.reveal(view.between(tracks.place, followed, transport.time).place);
      report();
      viewport.redrawNow();
    },
  };
  enter(screen, maze, tracks.steps, at);
}

/**
 * Each agent goes to its one goal. Each figure is called least only by a bound of its own.
 * @param {Maze} maze
 * @param {Replay} replay
 * @param {string} [unplanned] what to say if there is no plan
 * @returns {Story}
 */
export function journeys(maze, replay, unplanned = "Choose the agents and the objective, and press Solve.") {
  const { moves = [], delays = [], sum = null, bounds = [], fault = null } = replay;
  const tracks = new Tracks(maze, moves);
  const { steps } = tracks;
  const isKnown = sum !== null && delays.length === maze.starts.length;
  const delay = delays.reduce((total, own) => total + own, 0);
  /** @type {(value: number | null, bound: number | null) => string} */
  const judge = (value, bound) =>
    value === null ? "" : value === bound ? "optimal" : bound ? `at least ${grouped(bound)}` : "";
  show({
    "agent-count": `of ${grouped(maze.starts.length)}`,
    makespan: fault ? "illegal" : sum === null ? "–" : steps,
    "makespan-bound": judge(sum === null ? null : steps, bounds[0]),
    costs: sum ?? "–",
    "costs-bound": judge(sum, isKnown ? Math.max(bounds[1] ?? 0, sum - delay) : bounds[1]),
    delay: isKnown ? delay : "–",
    size: `${maze.rows} × ${maze.columns}`,
  });
  return {
    ...{ maze, tracks, fault, lags: delays },
    trip: (agent) => ({ goal: maze.goals[agent], first: 0, last: steps }),
    describe(agent) {
      const lateness = typeof delays[agent] === "number" ? `, a delay of ${grouped(delays[agent])}` : "";
      return sum === null ? "" : `It arrives at step ${grouped(tracks.arrival(agent))}${lateness}.`;
    },
    report(step) {
      show({ home: maze.goals.filter((goal, agent) => samePlace(goal, tracks.place(agent, step))).length });
      if (step < steps) say("Each ghost is bound for the ring that bears its name.");
      else if (sum === null) say(unplanned);
      else if (steps === bounds[0])
        say(`All home after ${counted(steps, "step")}. No plan is shorter.`, "good");
      else say(`All home after ${counted(steps, "step")}.`);
    },
  };
}

/** Begins the page that `ghosts view` writes. */
export function replay() {
  watch(journeys(DATA.maze, DATA), DATA.fault ? Infinity : 0, { parts: ["journeys"] });
}
