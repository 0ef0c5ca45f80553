// Three searches of one maze, as a race: each tick grows one layer of the search that has done least work.
import { DARK, freshPen, label, theme } from "web/art.js";
import { counted, DATA, find, grouped, make, onKeys, part, press, say } from "web/dom.js";
import { transport } from "web/transport.js";
import { drawGhost, drawGoal, drawWalls, nameOf } from "web/ghosts/draw.js";

/** @import { Square } from "web/art.js" */
/** @import { Maze } from "web/ghosts/draw.js" */

/**
 * @typedef {{fromGoals: boolean, depth: number, agents: number[], states: number, presence: number[][]}} Layer
 *   `presence` says, for each of `agents` and each cell, in how many states it stands there
 * @typedef {{name: string, answer: string, makespan: number | null, layers: Layer[]}} Search
 */

const RACE_S = 30;

/** @type {{maze: Maze, searches: Search[]}} */
const { maze, searches } = DATA;
/** @type {number | null} The one ghost whose cells are shown. */
let whose = 0;

/** @param {Layer[]} layers */
const statesOf = (layers) => layers.reduce((sum, { states }) => sum + states, 0);

/** The search that each tick belongs to. */
const ticks = searches
  .flatMap((search) => {
    let work = 0;
    return search.layers.map(({ states }) => ({ search, work: (work += states) }));
  })
  .sort((one, other) => one.work - other.work)
  .map(({ search }) => search);

const depths = searches.flatMap(({ layers }) => layers.map(({ depth }) => depth));
/** The step of a plan at which a backward search begins. */
const lastStep = searches[2].makespan ?? depths.reduce((most, depth) => Math.max(most, 2 * depth), 1);

/**
 * The states at each step of a plan, from the starts and from the goals.
 * @param {Layer[]} layers
 */
function profile(layers) {
  const steps = Array.from({ length: lastStep + 1 }, () => [0, 0]);
  for (const { fromGoals, depth, states } of layers) {
    const along = Math.min(depth, lastStep);
    steps[fromGoals ? lastStep - along : along][Number(fromGoals)] += states;
  }
  return steps;
}

const heights = searches.flatMap(({ layers }) => profile(layers).map(([on, back]) => on + back));
const tallest = Math.max(1, ...heights);

/**
 * In how many of the states a shown ghost stands on each cell.
 * @param {Layer[]} layers
 */
function heat(layers) {
  const cells = new Float64Array(maze.cells.length);
  for (const { agents, presence } of layers) {
    const shown = presence.filter((_, index) => whose === null || agents[index] === whose);
    for (const counts of shown) counts.forEach((count, cell) => (cells[cell] += count));
  }
  return cells;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Layer[]} layers those grown so far
 */
function drawMaze(canvas, layers) {
  const pen = freshPen(canvas);
  const side = Math.max(
    1,
    Math.floor(Math.min(canvas.clientWidth / maze.columns, canvas.clientHeight / maze.rows)),
  );
  const [left, top] = [canvas.clientWidth - side * maze.columns, canvas.clientHeight - side * maze.rows];
  /** @type {(row: number, column: number) => Square} */
  const square = (row, column) => ({ x: (left >> 1) + column * side, y: (top >> 1) + row * side, side });
  /** @param {(row: number, column: number) => void} visit */
  const eachVisible = (visit) =>
    [...maze.cells].forEach((_, cell) => visit(Math.floor(cell / maze.columns), cell % maze.columns));
  /** @type {(cells: Float64Array, draw: (at: Square, count: number) => void) => void} */
  const eachHot = (cells, draw) =>
    eachVisible((row, column) => {
      const count = cells[row * maze.columns + column];
      if (count > 0) draw(square(row, column), count);
    });

  pen.fillStyle = theme("visited");
  eachHot(heat(layers), ({ x, y }, count) => {
    pen.globalAlpha = 0.06 + Math.min(0.3, 0.06 * Math.log10(count));
    pen.fillRect(x, y, side, side);
  });
  pen.globalAlpha = 1;
  drawWalls(pen, maze, { square, eachVisible }, theme("wall"));
  for (const fromGoals of [false, true]) {
    const cells = heat(frontier(layers, fromGoals));
    const most = Math.max(...cells);
    const [mark, colour] = fromGoals ? ["◇", theme("backward")] : ["●", theme("forward")];
    eachHot(cells, (at, count) => label(pen, mark, at, side * (0.3 + 0.7 * Math.sqrt(count / most)), colour));
  }
  maze.goals.forEach((goal, agent) => drawGoal(pen, agent, nameOf(maze, agent), square(...goal)));
  maze.starts.forEach((start, agent) => drawGhost(pen, agent, nameOf(maze, agent), square(...start)));
}

/**
 * The newest layer from one end, if it belongs to the ghosts now being searched.
 * @param {Layer[]} layers
 * @param {boolean} fromGoals
 */
function frontier(layers, fromGoals) {
  const newest = layers.findLast((layer) => layer.fromGoals === fromGoals);
  return newest && String(newest.agents) === String(layers.at(-1)?.agents) ? [newest] : [];
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Layer[]} layers
 */
function drawBars(canvas, layers) {
  const pen = freshPen(canvas);
  const [width, floor] = [canvas.clientWidth / (lastStep + 1), canvas.clientHeight - 16];
  profile(layers).forEach((sides, step) => {
    let base = floor;
    sides.forEach((states, backward) => {
      const height = states && Math.max(1, (floor * states) / tallest);
      pen.fillStyle = theme(backward ? "backward" : "forward");
      pen.fillRect(step * width, (base -= height), width > 3 ? width - 1 : width, height);
    });
  });
  Object.assign(pen, { fillStyle: theme("line") }).fillRect(0, floor, canvas.clientWidth, 1);
  Object.assign(pen, { fillStyle: theme("muted"), font: "11px system-ui, sans-serif" });
  ["starts", "states at each step", "goals"].forEach((text, index) => {
    pen.fillText(text, ((canvas.clientWidth - pen.measureText(text).width) * index) / 2, floor + 13);
  });
}

/** @param {Layer} layer */
function describe({ agents, depth, fromGoals, states }) {
  const names = agents
    .map((agent) => nameOf(maze, agent))
    .sort()
    .join("");
  return `${names}, layer ${depth} from the ${fromGoals ? "goals" : "starts"}: ${counted(states, "state")}`;
}

function draw() {
  const tick = Math.floor(transport.time);
  for (const search of searches) {
    const layers = search.layers.slice(0, ticks.slice(0, tick).filter((own) => own === search).length);
    /** @type {(name: string) => any} */
    const field = (name) => part(search.name).querySelector(`.${name}`);
    field("figure").textContent = grouped(statesOf(layers));
    field("verdict").textContent = layers.length === search.layers.length ? search.answer : "";
    field("latest").textContent = layers.slice(-1).map(describe).join("");
    drawMaze(field("maze"), layers);
    drawBars(field("bars"), layers);
  }
  say(
    tick === ticks.length
      ? moral()
      : "A state is a place for each ghost. Each tick grows one layer of the search that has done least.",
  );
}

function moral() {
  if (searches.some(({ answer }) => answer === "stopped"))
    return "A limit stopped a search before its answer.";
  const [plain, both, auto] = searches.map(({ layers }) => statesOf(layers));
  if (plain === 0) return "This puzzle needs no search.";
  const share = (/** @type {number} */ states) => `${Number(((100 * states) / plain).toPrecision(2))}%`;
  const reason =
    both < plain ? "Layers widen with depth, so two short searches beat a long one: from" : "From";
  return `${reason} both ends it took ${share(both)} of the states of bfs, and auto took ${share(auto)}.`;
}

function begin() {
  for (const { name } of searches)
    part(name).append(find("figures", HTMLTemplateElement).content.cloneNode(true));
  const choices = [null, ...maze.starts.keys()].map((agent) => {
    const choice = make("button", { textContent: agent === null ? "All" : nameOf(maze, agent) });
    press(choice, agent === whose);
    choice.onclick = () => {
      whose = agent;
      choices.forEach((other) => press(other, other === choice));
      draw();
    };
    return choice;
  });
  part("whose").append(...choices);
  let drawn = -1;
  transport.screen.onTime = () => {
    if (drawn !== Math.floor(transport.time)) draw();
    drawn = Math.floor(transport.time);
  };
  new ResizeObserver(draw).observe(part("bfs"));
  DARK.addEventListener("change", draw);
  transport.length = ticks.length;
  onKeys(() => transport.keys);
  transport.pace(RACE_S);
  transport.jump(0);
}

begin();
