// The screen for moving ghosts. The player gives each a route, and Rust says how far all may follow theirs.
import { arrows, counted, enable, say, show } from "web/dom.js";
import { download } from "web/files.js";
import { Advice, noPlan } from "web/ghosts/advice.js";
import { MazeView, nameOf, portray, samePlace } from "web/ghosts/draw.js";
import { drawRoutes, explain, listGhosts, offerWaits } from "web/ghosts/routes.js";
import { enter, transport, undoKeys, viewport } from "web/screen.js";
import { inTurn, keep, kinds, leaving, open, rest, takingTurns } from "web/session.js";
import { ask } from "web/solver.js";

/** @import { Place } from "web/art.js" */
/** @import { Fault, Maze } from "web/ghosts/draw.js" */
/** @import { Screen } from "web/screen.js" */
/** @import { Change } from "web/session.js" */

/**
 * @typedef {object} State replaced and never changed, since the history shares it
 * @property {Maze} maze
 * @property {Place[][]} paths for each ghost, its place at each step, those undone included
 * @property {Place[][]} routes for each ghost, where it is to go after step `routesAt`
 * @property {number} routesAt
 * @property {Fault | null} fault why the routes cannot be followed
 * @property {number} chosen the ghost that takes orders
 */

const GO_S = 4;

/** @type {State} */
let game;
/** @type {MazeView} */
let view;
/** @type {Advice} */
let advice;
/** @type {Place[][] | null} The step that a hint shows, as routes. It leaves the player's own alone. */
let hinted = null;
let thinking = false;

const places = (step = transport.goal) => game.paths.map((path) => path[step]);
/** @type {(step?: number) => Place[][]} */
const played = (step = transport.goal) => game.paths.map((path) => path.slice(0, step + 1));
/** @param {Place[]} standing */
const areHome = (standing, { goals } = game.maze) => String(standing) === String(goals);
/** The routes that begin at a step. */
const routesFrom = (step = transport.goal) =>
  step === game.routesAt ? game.routes : game.routes.map(() => []);
/** @param {Place[][]} routes */
const longest = (routes) => Math.max(...routes.map(({ length }) => length));

/** @type {(places: Place[], first: Place[]) => boolean} */
const beginsWith = (places, first) =>
  first.length <= places.length && first.every((place, step) => samePlace(place, places[step]));
/** @type {(state: State, agent: number) => Place[]} A ghost's way to the end of its route. */
const intended = ({ paths, routes, routesAt }, agent) =>
  paths[agent].slice(0, routesAt + 1).concat(routes[agent]);
/** @param {Maze} maze */
export const identity = ({ columns, cells, starts, goals }) => [columns, cells, starts, goals];

kinds.ghosts = {
  puzzle: ({ maze }) => identity(maze),
  shown: ({ maze }) => ({ maze }),
  holds: (/** @type {State} */ own, /** @type {State} */ other) =>
    own.paths.every((path, agent) => {
      const routed = [path, intended(own, agent)].some((way) => beginsWith(way, intended(other, agent)));
      return beginsWith(path, other.paths[agent]) && (other.routes[agent].length === 0 || routed);
    }),
  async prepare(/** @type {State} */ state) {
    const { legal } = await ask("/ghosts/check", state);
    if (state.paths.some((path) => path.length !== legal + 1) || state.routes.length !== state.paths.length) {
      throw new Error("Those steps do not fit the maze.");
    }
    const show = (/** @type {number} */ at) => {
      [game, view, advice] = [state, new MazeView(viewport, state.maze), new Advice(state.maze)];
      enter(screen, game.maze, legal, at);
    };
    return { card: card(state), show };
  },
};

/** @param {State} state */
function card({ maze, paths, routes }) {
  const ends = paths.map((path) => path[path.length - 1]);
  const facts = [counted(paths[0].length - 1, "step")];
  if (areHome(ends, maze)) facts.push("all home");
  if (longest(routes) > 0) facts.push(`routes of ${longest(routes)}`);
  return { summary: facts.join(", "), ...portray(maze, ends) };
}

/**
 * Goes on with the latest game in a maze, or begins one.
 * @param {Maze} maze
 * @param {Parameters<typeof open>[1]} [options]
 */
export function openMaze(maze, options) {
  const [paths, routes] = [maze.starts.map((place) => [place]), maze.starts.map(() => [])];
  return open(
    { kind: "ghosts", state: { maze, paths, routes, routesAt: 0, fault: null, chosen: 0 } },
    options,
  );
}

/** @param {Maze} maze */
export async function saveMaze(maze) {
  const { name, text } = await ask("/ghosts/write", { maze });
  download(name, text);
  if (name.endsWith(".yaml")) say("Saved as YAML, since the contest's format cannot hold this maze.");
}

function refresh() {
  const step = Math.floor(transport.time);
  const [routes, fault] = [routesFrom(step), step === game.routesAt ? game.fault : null];
  const [home, ready] = [areHome(places(step)), longest(hinted ?? routesFrom()) > 0];
  listGhosts(game.maze, routes, game.chosen, (agent) => inTurn(() => choose(agent)));
  offerWaits(game.maze, fault, (agent, steps) => inTurn(() => waitFirst(agent, steps)));
  show({ steps: step });
  enable({ undo: transport.goal > 0, redo: transport.goal < transport.length, hint: !home, finish: !home });
  enable({ go: ready, once: ready, clear: routes[game.chosen].length > 0 });
  enable({ "save-plan": true, "save-part": transport.goal < transport.length });
  viewport.redrawNow();
  if (fault) say(explain(fault), "fault");
  else if (home) say(`All home after ${counted(step, "step")}.`, "good");
  else if (ready) say("Give the others their routes too, then press Go.");
  else
    say(
      `Bring each ghost to its ring. Click where ${nameOf(game.maze, game.chosen)} should go, or click another.`,
    );
}

/** @param {number} agent */
function choose(agent) {
  if (agent < game.paths.length) game = { ...game, chosen: agent };
  viewport.reveal(routesFrom()[game.chosen].at(-1) ?? places()[game.chosen]);
  refresh();
  keep(game, card(game));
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
  keep(game, card(game), corrects ? "corrects" : "extends");
}

/** @param {(end: Place) => Place} target where to take the route, given its present end */
const extend = (target) =>
  reroute(async (route, end) => {
    const maze = { ...game.maze, starts: [end], goals: [target(end)] };
    const inside = samePlace(maze.goals[0], viewport.nearest(maze.goals[0]));
    const way = inside && (await ask("/ghosts/route", { maze }));
    if (!way) throw new Error("There is no way there.");
    return route.concat(way.slice(1));
  });

/** @param {number} agent to wait before the rest of its route */
function waitFirst(agent, steps = 1) {
  choose(agent);
  return reroute((route) => [...Array(steps).fill(places()[agent]), ...route], true);
}

/**
 * The paths so far with `routes` after them, and how many steps of those are legal. A ghost at the end of its
 * route waits.
 * @param {Place[][]} routes
 * @returns {Promise<{at: number, paths: Place[][], legal: number, fault: Fault | null}>}
 */
async function tryOut(routes) {
  const [at, steps] = [transport.goal, longest(routes)];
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
 * @param {number} steps
 * @param {Change} [change]
 */
async function follow(routes, steps, change) {
  const { at, paths, legal, fault: ahead } = await tryOut(routes);
  const [end, fault] = legal < at + steps ? [legal, ahead] : [at + steps, null];
  const taken = paths.map((path) => path.slice(0, end + 1));
  const known = taken.every((path, agent) => beginsWith(game.paths[agent], path));
  const left = routes.map((route) => route.slice(end - at));
  if (!known) game = { ...game, paths: taken };
  if (!known || longest(left) > 0) game = { ...game, routes: left, routesAt: end, fault };
  else if (at === game.routesAt) game = { ...game, routes: left, fault: null };
  keep(game, card(game), change);
  transport.length = game.paths[0].length - 1;
  transport.jump(at);
  transport.pace(GO_S);
  if (end > at) transport.play(end);
  rest();
}

/** @param {number} most steps to take */
function go(most) {
  const [own, hint] = [routesFrom(), hinted];
  const standing = places();
  if (hint) {
    const agrees = hint.every(([next], agent) => samePlace(next, own[agent][0] ?? standing[agent]));
    return follow(agrees ? own : hint, 1);
  }
  return longest(own) > 0 ? follow(own, most) : say("No ghost has a route yet.");
}

/** @returns {Promise<Place[][] | undefined>} the shorter way home of the player's routes and steps undone */
async function wayInHand() {
  const [at, routes] = [transport.goal, routesFrom()];
  const ways = areHome(places(transport.length)) ? [game.paths] : [];
  const { paths, fault } = await tryOut(routes);
  if (!fault && areHome(paths.map((path) => path[path.length - 1]))) ways.unshift(paths);
  return ways.sort((one, other) => longest(one) - longest(other))[0]?.map((path) => path.slice(at + 1));
}

/** The best way home from here, which is the player's own unless the solver's is shorter. Throws if none is known. */
async function consult() {
  transport.jump(transport.goal);
  const at = transport.goal;
  thinking = true;
  const asked = Promise.all([wayInHand(), advice.from(places(), true)]);
  const [own, verdict] = await asked.finally(() => (thinking = false));
  transport.jump(at);
  const solved = verdict.paths?.map((path) => path.slice(1));
  const best = own && (!solved || longest(own) <= longest(solved)) ? own : solved;
  if (best) return { best, own };
  throw new Error(noPlan(verdict));
}

async function hint() {
  const { best, own } = await consult();
  if (longest(best) === 0) return;
  hinted = best.map((route) => route.slice(0, 1));
  viewport.reveal(places().find((place, agent) => !samePlace(place, best[agent][0] ?? place)) ?? places()[0]);
  refresh();
  const gain = own ? longest(own) - longest(best) : 0;
  const comparison = gain > 0 ? `, ${gain} fewer than your plan` : ", as in your plan";
  say(`Hint: this step leads home in ${longest(best)}${own ? comparison : ""}. Press Go to take it.`, "good");
}

/** @param {number} steps */
function travel(steps) {
  transport.glide(transport.goal + steps);
  rest();
}

/** @param {number} steps */
function savePlan(steps) {
  download("ghosts.plan", `${JSON.stringify({ paths: played(steps) })}\n`);
  say(`Saved ${counted(steps, "step")}${areHome(places(steps)) ? "" : ", after which not all are home"}.`);
}

/** @type {(down: number, right: number) => Promise<void>} */
const head = (down, right) => extend(([row, column]) => [row + down, column + right]);
const wait = () => reroute((route, end) => [...route, end]);

const actions = takingTurns({
  ...{ up: () => head(-1, 0), down: () => head(1, 0), left: () => head(0, -1), right: () => head(0, 1) },
  ...{ go: () => go(Infinity), once: () => go(1), undo: () => travel(-1), redo: () => travel(1), hint, wait },
  clear: () => reroute(() => []),
  finish: async () => follow((await consult()).best, Infinity, "departs"),
  "save-plan": () => savePlan(transport.length),
  "save-part": () => savePlan(transport.goal),
  "save-puzzle": () => saveMaze(game.maze),
});

/** @type {Screen} */
const screen = {
  parts: ["board", "clock", "play", "ghosts-play"],
  actions: {
    ...actions,
    edit: () =>
      leaving(() => open({ kind: "drawing", state: { drafts: [{ maze: game.maze, typed: null }] } })),
    "to-solver": () =>
      leaving(() => open({ kind: "crowd", state: { maze: game.maze, agents: game.paths.length } })),
  },
  keys: {
    ...{ enter: actions.go, s: actions.once, h: actions.hint, f: actions.finish, ...undoKeys(actions) },
    ...takingTurns({
      ...arrows(head),
      ...Object.fromEntries(Array.from("123456789", (digit, agent) => [digit, () => choose(agent)])),
      " ": () => (transport.isPlaying ? transport.toggle() : wait()),
      n: () => choose((game.chosen + 1) % game.paths.length),
      w: () => waitFirst(game.chosen),
      backspace: () => reroute((route) => route.slice(0, -1), true),
      escape: () => transport.jump(transport.goal),
    }),
  },
  drawBackdrop(pen) {
    view.walls(pen);
    view.goals(pen);
  },
  drawActors(pen) {
    const resting = transport.time === transport.goal;
    pen.globalAlpha = hinted ? 0.25 : 1;
    if (resting) drawRoutes(pen, view, places(), routesFrom());
    pen.globalAlpha = 1;
    if (hinted) drawRoutes(pen, view, places(), hinted);
    view.ghosts(pen, (agent, step) => game.paths[agent][step], transport.time, game.chosen);
    if (resting && game.fault && transport.goal === game.routesAt) view.fault(pen, game.fault);
  },
  onTap(place) {
    if (thinking) return;
    inTurn(() => {
      const agent = places().findIndex((standing) => samePlace(standing, place));
      return agent < 0 ? extend(() => place) : choose(agent);
    });
  },
  onTime() {
    hinted = null;
    advice.withdraw();
    refresh();
  },
  onRest() {
    advice.report(places(), transport.goal);
    rest();
  },
  onLeave: () => advice.withdraw(),
};
