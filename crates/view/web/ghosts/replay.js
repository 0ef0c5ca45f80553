// The page that replays ghosts, from one to many thousands.
import { mosaic, theme } from "web/art.js";
import {
  button,
  counted,
  embedded,
  find,
  focusBoard,
  grouped,
  make,
  onClicks,
  onKeys,
  part,
  press,
  say,
  show,
} from "web/dom.js";
import { Crowd } from "web/ghosts/crowd.js";
import { MazeView, nameOf, samePlace } from "web/ghosts/draw.js";
import { Transport } from "web/transport.js";
import { Viewport } from "web/viewport.js";

/** @import { Pen, Place } from "web/art.js" */
/** @import { Fault, Maze } from "web/ghosts/draw.js" */

/** Above this many agents, paths are hairlines and wait until the view is still. */
const FEW_PATHS = 50;
/** How near a click must come to a ghost, in pixels. */
const REACH = 14;
const MOST_DELAYED = 6;
/** From no waiting, which is not drawn, to the most. The style sheet's legend has the same. */
const HEAT = ["#00000000", "#ffe08a", "#ffb54d", "#f7812f", "#e04a22", "#a8141f"];

/**
 * @type {{maze: Maze, moves: string[], sumOfCosts: number | null, delays: (number | null)[],
 *   bound: number | null, fault: Fault | null}}
 */
const { maze, moves, sumOfCosts, delays, bound, fault } = embedded("data");
const crowd = new Crowd(maze, moves);
const { steps } = crowd;
const viewport = new Viewport();
const transport = new Transport();
const view = new MazeView(viewport, maze);
const finder = find("finder", HTMLInputElement);
const layers = { goals: true, paths: false, heat: false, coordinates: moves.length > FEW_PATHS };
const mostWaits = crowd.waits.reduce((most, waits) => Math.max(most, waits), 0);
/** @type {OffscreenCanvas | undefined} */
let heatMap;
/** @type {number | null} */
let followed = null;

/** The agents, the most delayed first. */
const byDelay = [...moves.keys()].sort((one, other) => (delays[other] ?? -1) - (delays[one] ?? -1));

/** @param {Pen} pen */
function drawHeat(pen) {
  // The square root keeps one long wait from hiding all the others.
  const shade = (/** @type {number} */ waits) =>
    Math.ceil((HEAT.length - 1) * Math.sqrt(waits / (mostWaits || 1)));
  viewport.cover(pen, (heatMap ??= mosaic(maze.columns, crowd.waits.map(shade), HEAT)));
}

/** @param {Pen} pen */
function drawPaths(pen) {
  const few = moves.length <= FEW_PATHS;
  if (!few && viewport.moving) return;
  pen.globalAlpha = few ? 1 : 0.45;
  const width = few ? Math.max(1.5, viewport.cell * 0.09) : 1 / devicePixelRatio;
  moves.forEach((_, agent) => view.path(pen, agent, crowd.corners(agent), width));
  pen.globalAlpha = 1;
}

/**
 * Fades the crowd, and draws one agent with its path and goal over it.
 * @param {Pen} pen
 * @param {number} agent
 */
function drawFollowed(pen, agent) {
  pen.save();
  Object.assign(pen, { globalCompositeOperation: "destination-out", globalAlpha: 0.55 });
  pen.fillRect(0, 0, pen.canvas.clientWidth, pen.canvas.clientHeight);
  pen.restore();
  const [corners, width] = [crowd.corners(agent), Math.max(3, viewport.cell * 0.16)];
  view.path(pen, agent, corners, width + 3, theme("text"));
  view.path(pen, agent, corners, width);
  view.single(pen, agent, view.between(crowd.place, agent, transport.time).place);
}

/** @param {number} agent */
function describe(agent, step = Math.floor(transport.time)) {
  const [place, goal] = [crowd.place(agent, step), maze.goals[agent]].map((cell) => cell.join(", "));
  const delay = delays[agent];
  const lateness = delay === null ? "" : `, a delay of ${grouped(delay)}`;
  const arrival = fault ? "" : ` It arrives at step ${grouped(crowd.arrivals[agent])}${lateness}.`;
  return `Agent ${nameOf(maze, agent)} stands on [${place}]; its goal is [${goal}].${arrival}`;
}

function report() {
  const step = Math.floor(transport.time);
  show({ home: maze.goals.filter((goal, agent) => samePlace(goal, crowd.place(agent, step))).length });
  if (step === steps && fault) say(`Illegal plan: ${fault.text}`, "fault");
  else if (followed !== null) say(describe(followed));
  else if (step < steps) say("Each ghost is bound for the ring that bears its name.");
  else
    say(`All home after ${counted(steps, "step")}.${steps === bound ? " No plan is shorter." : ""}`, "good");
}

/** @param {number | null} agent */
function follow(agent) {
  followed = agent;
  finder.value = agent === null ? "" : nameOf(maze, agent);
  report();
  viewport.redraw();
}

/** @param {number} agent */
function goTo(agent) {
  follow(agent);
  viewport.closeIn(crowd.place(agent, Math.round(transport.time)));
}

/** Takes an agent's number or, where they have letters, its letter. */
function findTyped() {
  const typed = finder.value.trim().toUpperCase();
  const agent = /^\d+$/.test(typed)
    ? Number(typed)
    : moves.findIndex((_, own) => nameOf(maze, own) === typed);
  if (typed === "") follow(null);
  else if (agent in moves) goTo(agent);
  else
    return say(
      `There is no agent ${typed}: they go from ${nameOf(maze, 0)} to ${nameOf(maze, moves.length - 1)}.`,
      "fault",
    );
  focusBoard();
}

/** @param {Place} place */
function pick([row, column]) {
  const gaps = moves.map((_, agent) => {
    const place = crowd.place(agent, Math.round(transport.time));
    return Math.hypot(place[0] - row, place[1] - column) * viewport.cell;
  });
  const nearest = gaps.reduce((best, gap, agent) => (gap < gaps[best] ? agent : best), 0);
  follow(gaps[nearest] <= REACH && nearest !== followed ? nearest : null);
  pointAt([row, column]);
}

/** @param {Place | null} place */
function pointAt(place) {
  const waits = place ? crowd.waits[place[0] * maze.columns + place[1]] : 0;
  show({ where: place ? `[${place.join(", ")}]${waits ? ` · ${counted(waits, "wait")}` : ""}` : "" });
}

/** @param {keyof layers} layer */
function setLayer(layer, shown = !layers[layer]) {
  layers[layer] = shown;
  press(button(layer), shown);
  part("heat-legend").hidden = !layers.heat;
  viewport.redrawAll();
}

function listDelays() {
  const late = byDelay.slice(0, MOST_DELAYED).filter((agent) => delays[agent]);
  part("delayed").hidden = late.length === 0;
  for (const agent of late) {
    const textContent = `${nameOf(maze, agent)}: +${grouped(delays[agent] ?? 0)}`;
    part("delays").append(make("button", { textContent, onclick: () => goTo(agent) }));
  }
}

function connect() {
  viewport.drawBackdrop = (pen) => {
    view.walls(pen);
    if (layers.heat) drawHeat(pen);
    if (layers.paths) drawPaths(pen);
    if (layers.goals) view.goals(pen);
  };
  viewport.drawActors = (pen) => {
    view.ghosts(pen, crowd.place, transport.time, null);
    if (followed !== null) drawFollowed(pen, followed);
    if (fault && transport.time === steps) view.fault(pen, fault);
    if (layers.coordinates) viewport.rulers(pen);
  };
  viewport.onTap = pick;
  viewport.onHover = pointAt;
  viewport.setBoard(maze);
}

function listen() {
  for (const layer of /** @type {(keyof layers)[]} */ (Object.keys(layers))) {
    setLayer(layer, layers[layer]);
    onClicks({ [layer]: () => setLayer(layer) });
    onKeys({ [layer[0]]: () => setLayer(layer) });
  }
  onClicks({ find: findTyped });
  onKeys({
    "/": () => (finder.focus(), finder.select()),
    d: () => goTo(byDelay[(byDelay.indexOf(followed ?? -1) + 1) % byDelay.length]),
    escape: () => follow(null),
  });
  finder.addEventListener("keydown", ({ key }) => key === "Enter" && findTyped());
  finder.placeholder = `${nameOf(maze, 0)} to ${nameOf(maze, moves.length - 1)}`;
}

function begin() {
  listDelays();
  show({
    agents: `of ${grouped(moves.length)}`,
    makespan: fault ? "illegal" : steps,
    bound: bound ?? "–",
    costs: sumOfCosts ?? "–",
    delay: delays.includes(null)
      ? "–"
      : delays.reduce((/** @type {number} */ sum, delay) => sum + (delay ?? 0), 0),
    size: `${maze.rows} × ${maze.columns}`,
    "most-waits": counted(mostWaits, "step"),
  });
  transport.onTime = () => {
    if (followed !== null) viewport.reveal(view.between(crowd.place, followed, transport.time).place);
    report();
    viewport.redrawNow();
  };
  transport.length = steps;
  transport.takeKeys();
  transport.pace();
  transport.jump(fault ? steps : 0);
}

connect();
listen();
begin();
