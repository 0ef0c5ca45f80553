// The page for moving ghosts. The player gives each a route, and Rust says how far all may follow theirs.
import { arrows, button, counted, embedded, enable, onClicks, onKeys, say, show } from "web/dom.js";
import { download } from "web/files.js";
import { Advice } from "web/ghosts/advice.js";
import { MazeView, nameOf, samePlace } from "web/ghosts/draw.js";
import { Editor } from "web/ghosts/editor.js";
import { drawRoutes, explain, listGhosts, offerWaits, showLengths } from "web/ghosts/routes.js";
import { beginsWith, fresh, holds, sameMaze } from "web/ghosts/state.js";
import { ask } from "web/questions.js";
import { randomSeed, Session } from "web/session.js";
import { Transport } from "web/transport.js";
import { Viewport } from "web/viewport.js";

/** @import { Place } from "web/art.js" */
/** @import { Fault, Maze } from "web/ghosts/draw.js" */
/** @import { GhostsState } from "web/ghosts/state.js" */
/** @import { Opening } from "web/session.js" */

const GO_S = 4;

/** @type {Opening<GhostsState>} */
const start = embedded("data");
const viewport = new Viewport();
const transport = new Transport();

/** Replaced and never changed, since the history shares it. Its `at` and `draft` are not kept up to date. */
let game = fresh(start.state.maze);
let view = new MazeView(viewport, game.maze);
let advice = new Advice(game.maze);
/** @type {Place[][] | null} The step that a hint shows, as routes. It leaves the player's own alone. */
let hinted = null;
let thinking = false;

/** @type {Session<GhostsState>} */
const session = new Session(start, {
  generatedName: "Another maze",
  samePuzzle: (state, other) => sameMaze(state.maze, other.maze),
  holds,
  upgrade: (stored) => ({ ...stored, fault: null }),
  prepare,
  state: () => ({ ...game, at: transport.goal, draft: editor.draft }),
  summary,
});
const editor = new Editor(viewport, session);

const places = (step = transport.goal) => game.paths.map((path) => path[step]);
/** @type {(step?: number) => Place[][]} */
const played = (step = transport.goal) => game.paths.map((path) => path.slice(0, step + 1));
/** @param {Place[]} standing */
const areHome = (standing) => String(standing) === String(game.maze.goals);
/** The routes that begin at a step. */
const routesFrom = (step = transport.goal) =>
  step === game.routesAt ? game.routes : game.routes.map(() => []);
/** @param {Place[][]} routes */
const longest = (routes) => Math.max(...routes.map(({ length }) => length));

function summary() {
  const facts = [counted(transport.length, "step")];
  if (areHome(places(transport.length))) facts.push("all home");
  if (longest(game.routes) > 0) facts.push(`routes of ${longest(game.routes)}`);
  if (editor.draft) facts.push("a drawing");
  return facts.join(", ");
}

/** @param {GhostsState} state */
async function prepare(state) {
  const { legal } = await ask("/ghosts/check", state);
  if (state.paths.some((path) => path.length !== legal + 1) || state.routes.length !== state.paths.length) {
    throw new Error("Those steps do not fit the maze.");
  }
  return () => {
    advice.withdraw();
    [game, advice] = [state, new Advice(state.maze)];
    editor.show(null);
    listGhosts(game.maze, (agent) => session.inTurn(() => choose(agent)));
    editor.show(state.draft);
    transport.length = legal;
    transport.jump(Number(state.at) || 0);
  };
}

/** @param {Maze} maze */
function showMaze(maze) {
  view = new MazeView(viewport, maze);
  if (maze.rows !== viewport.rows || maze.columns !== viewport.columns) viewport.setBoard(maze);
  viewport.redrawAll();
}

function refresh() {
  const step = Math.floor(transport.time);
  const [routes, fault] = [routesFrom(step), step === game.routesAt ? game.fault : null];
  const [home, ready] = [areHome(places(step)), longest(hinted ?? routesFrom()) > 0];
  showLengths(game.maze, routes, game.chosen);
  offerWaits(game.maze, fault, (agent) => session.inTurn(() => waitFirst(agent)));
  show({ steps: step });
  enable({ undo: transport.goal > 0, redo: transport.goal < transport.length, hint: !home, finish: !home });
  enable({ go: ready, once: ready, clear: routes[game.chosen].length > 0 });
  button("save-part").hidden = transport.goal === transport.length;
  viewport.redrawNow();
  if (editor.draft) return;
  if (fault) say(explain(fault), "fault");
  else if (home) say(`All home after ${counted(step, "step")}.`, "good");
  else if (ready) say("Give the others their routes too, then press Go.");
  else say(`Click where ${nameOf(game.maze, game.chosen)} should go, or click another ghost.`);
}

/** @param {number} agent */
function choose(agent) {
  if (agent < game.paths.length) game = { ...game, chosen: agent };
  viewport.reveal(routesFrom()[game.chosen].at(-1) ?? places()[game.chosen]);
  refresh();
  session.keep();
}

/**
 * Changes the chosen ghost's route.
 * @param {(route: Place[], end: Place) => Place[] | Promise<Place[]>} change
 * @param {boolean} [slight] whether what it drops is too little to keep in the history
 */
async function reroute(change, slight = false) {
  transport.jump(transport.goal);
  const at = transport.goal;
  const [routes, standing] = [routesFrom(), places()[game.chosen]];
  const route = await change(routes[game.chosen], routes[game.chosen].at(-1) ?? standing);
  const corrects = slight && at === game.routesAt;
  game = { ...game, routes: routes.with(game.chosen, route), routesAt: at, fault: null };
  viewport.reveal(route.at(-1) ?? standing);
  refresh();
  if (corrects) session.correct();
  else session.keep();
}

/** @param {(end: Place) => Place} target where to take the route, given its present end */
const extend = (target) =>
  reroute(async (route, end) => {
    const maze = { ...game.maze, starts: [end], goals: [target(end)] };
    const inside = samePlace(maze.goals[0], viewport.nearest(maze.goals[0]));
    const { paths } = inside ? await ask("/ghosts/route", { maze }) : { paths: null };
    if (!paths) throw new Error("There is no way there.");
    return route.concat(paths[0].slice(1));
  });

/** @param {number} agent to wait for a step before the rest of its route */
function waitFirst(agent) {
  choose(agent);
  return reroute((route) => [places()[agent], ...route], true);
}

/**
 * The paths so far with `steps` of `routes` after them, and how many steps of those are legal. A ghost at the
 * end of its route waits.
 * @param {Place[][]} routes
 * @param {number} steps
 * @returns {Promise<{at: number, paths: Place[][], legal: number, fault: Fault | null}>}
 */
async function tryOut(routes, steps) {
  const at = transport.goal;
  const paths = played().map((path, agent) => {
    const route = routes[agent];
    return path.concat(Array.from({ length: steps }, (_, step) => route[step] ?? route.at(-1) ?? path[at]));
  });
  return { at, paths, ...(await ask("/ghosts/check", { maze: game.maze, paths })) };
}

/**
 * Follows `routes` for as many of `steps` as the rules allow. If those steps are the next already, all that
 * comes after them stays.
 * @param {Place[][]} routes
 * @param {number} [steps]
 */
async function follow(routes, steps = longest(routes)) {
  const { at, paths, legal, fault } = await tryOut(routes, steps);
  const taken = paths.map((path) => path.slice(0, legal + 1));
  const known = taken.every((path, agent) => beginsWith(game.paths[agent], path));
  const rest = routes.map((route) => route.slice(legal - at));
  if (!known) game = { ...game, paths: taken };
  if (!known || longest(rest) > 0) game = { ...game, routes: rest, routesAt: legal, fault };
  else if (at === game.routesAt) game = { ...game, routes: rest, fault: null };
  transport.length = game.paths[0].length - 1;
  transport.jump(at);
  transport.pace(GO_S);
  if (legal > at) transport.play(legal);
  session.keep();
}

/** @param {number} most steps to take */
function go(most) {
  const [own, hint] = [routesFrom(), hinted];
  const standing = places();
  if (hint) {
    const agrees = hint.every(([next], agent) => samePlace(next, own[agent][0] ?? standing[agent]));
    return follow(agrees ? own : hint, 1);
  }
  return longest(own) > 0 ? follow(own, Math.min(most, longest(own))) : say("No ghost has a route yet.");
}

/** @returns {Promise<Place[][] | undefined>} the shorter way home of the player's routes and steps undone */
async function wayInHand() {
  const [at, routes] = [transport.goal, routesFrom()];
  const ways = areHome(places(transport.length)) ? [game.paths] : [];
  const { paths, fault } = await tryOut(routes, longest(routes));
  if (!fault && areHome(paths.map((path) => path[path.length - 1]))) ways.unshift(paths);
  return ways.sort((one, other) => longest(one) - longest(other))[0]?.map((path) => path.slice(at + 1));
}

/** The best way home from here, which is the player's own unless the solver's is shorter. Throws if none is known. */
async function consult() {
  transport.jump(transport.goal);
  const at = transport.goal;
  thinking = true;
  say("The solver is thinking…");
  const [own, { status, paths }] = await Promise.all([wayInHand(), advice.from(places())]).finally(
    () => (thinking = false),
  );
  transport.jump(at);
  const solved = paths?.map((path) => path.slice(1));
  const best = own && (!solved || longest(own) <= longest(solved)) ? own : solved;
  if (best) return { best, own };
  throw new Error(
    status === "unsolvable" ? "The ghosts cannot all get home." : "The solver found no plan in time.",
  );
}

async function hint() {
  const { best, own } = await consult();
  if (longest(best) === 0) return;
  hinted = best.map((route) => route.slice(0, 1));
  const mover = Math.max(
    0,
    hinted.findIndex(([next], agent) => !samePlace(next, places()[agent])),
  );
  viewport.reveal(places()[mover]);
  refresh();
  const gain = own ? longest(own) - longest(best) : 0;
  const comparison = gain > 0 ? `, ${gain} fewer than your plan` : ", as in your plan";
  say(`Hint: this step leads home in ${longest(best)}${own ? comparison : ""}. Press Go to take it.`, "good");
}

/** @param {number} steps */
function travel(steps) {
  transport.glide(transport.goal + steps);
  session.keep();
}

/** @param {number} steps */
function savePlan(steps) {
  download("ghosts.plan", `${JSON.stringify({ paths: played(steps) })}\n`);
  if (areHome(places(steps))) say(`Saved ${counted(steps, "step")}.`, "good");
  else say(`Saved ${counted(steps, "step")}, after which not all are home.`);
}

/** @param {Maze | null} maze to draw on; none closes the editor */
function edit(maze) {
  editor.show(maze && { maze, typed: null });
  transport.jump(transport.goal);
}

function listen() {
  /** @type {(down: number, right: number) => Promise<void>} */
  const head = (down, right) => extend(([row, column]) => [row + down, column + right]);
  const actions = {
    ...{ up: () => head(-1, 0), down: () => head(1, 0), left: () => head(0, -1), right: () => head(0, 1) },
    ...{ go: () => go(Infinity), once: () => go(1), undo: () => travel(-1), redo: () => travel(1), hint },
    wait: () => reroute((route, end) => [...route, end]),
    clear: () => reroute(() => []),
    finish: async () => follow((await consult()).best),
    "save-plan": () => savePlan(transport.length),
    "save-part": () => savePlan(transport.goal),
    "save-maze": async () => download("ghosts.maze", await ask("/ghosts/write", { maze: game.maze })),
    edit: () => edit(game.maze),
    new: async () => session.switchTo("A generated maze", fresh(await ask("/ghosts/new", randomSeed()))),
  };
  const { undo, redo } = actions;
  const keys = {
    ...{ ...arrows(head), " ": actions.wait, enter: actions.go, s: actions.once, h: hint, f: actions.finish },
    ...{ z: undo, y: redo, "ctrl+z": undo, "ctrl+y": redo, "ctrl+shift+z": redo },
    ...Object.fromEntries(Array.from("123456789", (digit, agent) => [digit, () => choose(agent)])),
    n: () => choose((game.chosen + 1) % game.paths.length),
    w: () => waitFirst(game.chosen),
    backspace: () => reroute((route) => route.slice(0, -1), true),
    escape: () => transport.jump(transport.goal),
  };
  onClicks(session.takingTurns(actions));
  onKeys(session.takingTurns(keys), () => editor.draft === null);
}

function connect() {
  viewport.drawBackdrop = (pen) => {
    view.walls(pen);
    view.goals(pen);
  };
  viewport.drawActors = (pen) => {
    if (editor.draft) {
      if (editor.cursor) view.halo(pen, viewport.square(...editor.cursor));
      return view.ghosts(pen, (agent) => view.maze.starts[agent], 0, null);
    }
    const resting = transport.time === transport.goal;
    pen.globalAlpha = hinted ? 0.25 : 1;
    if (resting) drawRoutes(pen, view, places(), routesFrom());
    pen.globalAlpha = 1;
    if (hinted) drawRoutes(pen, view, places(), hinted);
    view.ghosts(pen, (agent, step) => game.paths[agent][step], transport.time, game.chosen);
    if (resting && game.fault && transport.goal === game.routesAt) view.fault(pen, game.fault);
  };
  viewport.onTap = (place) => {
    if (thinking) return;
    session.inTurn(() => {
      const agent = places().findIndex((standing) => samePlace(standing, place));
      return agent < 0 ? extend(() => place) : choose(agent);
    });
  };
  transport.onTime = () => {
    hinted = null;
    advice.withdraw();
    refresh();
  };
  transport.onRest = () => {
    advice.report(places(), transport.goal);
    session.keep();
  };
  editor.onChange = () => showMaze(editor.draft?.maze ?? game.maze);
  editor.onCancel = () => edit(null);
  editor.onDone = async (maze) => {
    const close = () => {
      editor.show(null);
      session.correct();
      transport.jump(transport.goal);
    };
    if (sameMaze(maze, game.maze)) close();
    else await session.switchTo("A drawn maze", fresh(maze), close);
  };
}

listen();
connect();
