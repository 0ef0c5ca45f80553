// Drawing a maze, its ghosts, their goals and their paths.
import { ART, label, markFault, mosaic, paint, scaled, shifted, stamp, theme, thumbnail } from "web/art.js";

/** @import { Pen, Place, Square } from "web/art.js" */
/** @import { Viewport } from "web/viewport.js" */

/**
 * @typedef {{rows: number, columns: number, cells: string, starts: Place[], goals: Place[]}} Maze
 *   `cells` has `#` for each wall, row by row
 * @typedef {{text: string, attempts: [from: Place, to: Place][], waits?: [agent: number, steps: number][]}} Fault
 *   `waits` is there if two have met, and has those that would get them past each other
 * @typedef {(agent: number, step: number) => Place} Whereabouts
 */

/** The least side of a cell, in pixels, at which shapes and names can be made out. */
const DETAILED = 12;
const WALL = "#".charCodeAt(0);
const SINGLED = 28;
export const LETTERS = 26;

/**
 * @param {Maze} maze
 * @param {number} agent
 */
export const nameOf = (maze, agent) =>
  maze.starts.length <= LETTERS ? String.fromCharCode(65 + agent) : String(agent);

/** @param {number} agent */
export const colourOf = (agent) => ART.agents[agent % ART.agents.length];

/**
 * @param {Place} one
 * @param {Place} other
 */
export const samePlace = (one, other) => one[0] === other[0] && one[1] === other[1];

/**
 * A maze's size and picture, for the history.
 * @param {Maze} maze
 * @param {Place[]} places of its agents
 */
export function portray({ rows, columns, cells }, places) {
  const pixels = new TextEncoder().encode(cells).map((code) => Number(code === WALL));
  places.forEach(
    ([row, column], agent) => (pixels[row * columns + column] = 2 + (agent % ART.agents.length)),
  );
  return {
    size: `${rows} × ${columns}`,
    picture: thumbnail(columns, pixels, ["#ffffff", "#3d4575", ...ART.agents]),
  };
}

/**
 * Fills the walls, with their outer corners rounded.
 * @param {Pen} pen
 * @param {Maze} maze
 * @param {Pick<Viewport, "eachVisible" | "square">} board
 * @param {string} colour
 */
export function drawWalls(pen, { columns, cells }, board, colour) {
  /** @type {(row: number, column: number) => boolean} */
  const wall = (row, column) => column >= 0 && column < columns && cells[row * columns + column] === "#";
  pen.beginPath();
  board.eachVisible((row, column) => {
    if (!wall(row, column)) return;
    const { x, y, side } = board.square(row, column);
    const around = [
      wall(row, column - 1),
      wall(row - 1, column),
      wall(row, column + 1),
      wall(row + 1, column),
    ];
    const radii = around.map((joined, index) => (joined || around[(index + 1) % 4] ? 0 : side * 0.32));
    pen.roundRect(x, y, side, side, radii);
  });
  pen.fillStyle = colour;
  pen.fill();
}

/**
 * @param {Pen} pen
 * @param {number} agent
 * @param {string} name
 * @param {Square} at
 */
export function drawGoal(pen, agent, name, at) {
  paint(pen, ART.ring, at, theme("floor"));
  paint(pen, ART.ring, at, `${colourOf(agent)}33`);
  paint(pen, ART.ring, at, colourOf(agent), 8);
  writeName(pen, name, at, 0.44, theme("text"));
}

/**
 * @param {Pen} pen
 * @param {number} agent
 * @param {string} name
 * @param {Square} at
 * @param {Place} [heading] where its eyes look
 */
export function drawGhost(pen, agent, name, at, [down, right] = [0, 0]) {
  paint(pen, ART.ghost, at, colourOf(agent));
  paint(pen, ART.eyes, at, "#fff");
  paint(pen, ART.pupils, shifted(at, 0.05 * right, 0.05 * down), ART.ink);
  writeName(pen, name, shifted(at, 0, 0.16), 0.36, ART.ink);
}

/**
 * @param {Pen} pen
 * @param {string} name
 * @param {Square} at
 * @param {number} share
 * @param {string} colour
 */
export function writeName(pen, name, at, share, colour) {
  const size = at.side * Math.min(share, 0.9 / name.length);
  if (size >= 6) label(pen, name, at, size, colour);
}

export class MazeView {
  /** @type {(pen: Pen, agent: number, at: Square, time: number, heading?: Place) => void} One agent. */
  figure = (pen, agent, at, _, heading) => drawGhost(pen, agent, nameOf(this.maze, agent), at, heading);
  /** @type {OffscreenCanvas | undefined} */
  #image;
  #imageColour = "";

  /**
   * @param {Viewport} viewport
   * @param {Maze} maze
   */
  constructor(viewport, maze) {
    this.viewport = viewport;
    this.maze = maze;
  }

  /** @param {Pen} pen */
  walls(pen) {
    const { viewport, maze } = this;
    if (viewport.cell >= DETAILED) {
      viewport.grid(pen);
      return drawWalls(pen, maze, viewport, theme("wall"));
    }
    // At this scale full-strength walls would drown the agents.
    const colour = theme("pale-wall");
    if (!this.#image || colour !== this.#imageColour) {
      const cells = new TextEncoder().encode(maze.cells).map((code) => Number(code === WALL));
      [this.#image, this.#imageColour] = [mosaic(maze.columns, cells, [theme("floor"), colour]), colour];
    }
    viewport.cover(pen, this.#image);
    viewport.grid(pen);
  }

  /** @param {Pen} pen */
  goals(pen, goals = this.maze.goals) {
    const { viewport, maze } = this;
    const squares = goals.map((goal) => viewport.square(...goal));
    if (viewport.cell < DETAILED) return this.#dots(pen, squares, false);
    squares.forEach((at, agent) => viewport.shows(at) && drawGoal(pen, agent, nameOf(maze, agent), at));
  }

  /**
   * @param {Pen} pen
   * @param {Whereabouts} whereabouts
   * @param {number} time
   * @param {number | null} chosen an agent to single out
   */
  ghosts(pen, whereabouts, time, chosen) {
    const { viewport, maze } = this;
    const motions = maze.starts.map((_, agent) => this.between(whereabouts, agent, time));
    const squares = motions.map(({ place }) => viewport.square(...place));
    if (chosen !== null) this.halo(pen, squares[chosen]);
    if (viewport.cell < DETAILED) return this.#dots(pen, squares, true);
    squares.forEach(
      (at, agent) => viewport.shows(at) && this.figure(pen, agent, at, time, motions[agent].heading),
    );
  }

  /**
   * Where an agent is at a time that may lie between two steps, and which way it is going.
   * @param {Whereabouts} whereabouts
   * @param {number} agent
   * @param {number} time
   * @returns {{place: Place, heading: Place}}
   */
  between(whereabouts, agent, time) {
    const [from, to] = [whereabouts(agent, Math.floor(time)), whereabouts(agent, Math.ceil(time))];
    const [down, right, share] = [to[0] - from[0], to[1] - from[1], time % 1];
    return { place: [from[0] + down * share, from[1] + right * share], heading: [down, right] };
  }

  /**
   * One agent and its goal, large enough to read their name at any zoom.
   * @param {Pen} pen
   * @param {number} agent
   * @param {Place[]} places of its goal, and its own
   * @param {number} time
   */
  single(pen, agent, places, time) {
    const { viewport, maze } = this;
    const [goal, at] = places.map((cell) =>
      scaled(viewport.square(...cell), Math.max(1, SINGLED / viewport.cell)),
    );
    this.halo(pen, goal);
    drawGoal(pen, agent, nameOf(maze, agent), goal);
    this.halo(pen, at);
    this.figure(pen, agent, at, time);
  }

  /**
   * @param {Pen} pen
   * @param {Square} cell
   */
  halo(pen, cell) {
    const at = scaled(cell, Math.max(1.5, 24 / cell.side));
    paint(pen, ART.ring, at, theme("wash"));
    paint(pen, ART.ring, at, theme("accent"), 250 / at.side);
  }

  /**
   * Each agent keeps to a lane of its own, so that paths along one corridor can be told apart.
   * @param {Pen} pen
   * @param {number} agent
   * @param {Place[]} places
   * @param {number} width in pixels
   * @returns {number[][]} the points of the line
   */
  path(pen, agent, places, width, colour = colourOf(agent)) {
    const { left, top, cell } = this.viewport;
    const lane = 0.5 + [0, 0.16, -0.16][agent % 3];
    const points = places.map(([row, column]) => [left + (column + lane) * cell, top + (row + lane) * cell]);
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(x, y);
    Object.assign(pen, {
      strokeStyle: colour,
      lineWidth: width,
      lineJoin: "round",
      lineCap: "round",
    }).stroke();
    return points;
  }

  /**
   * @param {Pen} pen
   * @param {Fault} fault
   */
  fault(pen, { attempts }) {
    const { viewport } = this;
    const squares = attempts.map((ends) => ends.map((place) => viewport.square(...viewport.nearest(place))));
    for (const [from, to] of squares) {
      pen.beginPath();
      // The line stops short of the ghost, whose name should stay in sight.
      const gap = Math.min(1, (0.4 * from.side) / Math.hypot(to.x - from.x, to.y - from.y));
      const [x, y] = [from.x + (to.x - from.x) * gap, from.y + (to.y - from.y) * gap];
      pen.moveTo(x + from.side / 2, y + from.side / 2);
      pen.lineTo(to.x + to.side / 2, to.y + to.side / 2);
      Object.assign(pen, { strokeStyle: theme("fault"), lineWidth: 3 }).stroke();
    }
    for (const [, to] of squares) markFault(pen, to);
  }

  /**
   * Agents as discs or goals as faint rings. Copying a stamp is far quicker than drawing a circle.
   * @param {Pen} pen
   * @param {Square[]} squares
   * @param {boolean} filled
   */
  #dots(pen, squares, filled) {
    const side = Math.ceil(Math.max(this.viewport.cell * 1.2, squares.length > 200 ? 6 : 10));
    const pixels = Math.ceil(side * devicePixelRatio);
    const stamps = ART.agents.map((colour) => dot(colour, pixels, filled));
    pen.save();
    if (!filled) pen.globalAlpha *= 0.7;
    squares.forEach((cell, agent) => {
      const at = scaled(cell, side / cell.side);
      if (this.viewport.shows(at)) pen.drawImage(stamps[agent % stamps.length], at.x, at.y, side, side);
    });
    pen.restore();
  }
}

/** @type {Map<string, CanvasImageSource>} */
const dots = new Map();

/**
 * @param {string} colour
 * @param {number} side in the screen's pixels
 * @param {boolean} filled
 */
function dot(colour, side, filled) {
  const key = [colour, side, filled].join();
  const image =
    dots.get(key) ??
    stamp(side, side, (pen, at) => {
      paint(pen, ART.ring, at, filled ? ART.ink : colour, 14);
      if (filled) paint(pen, ART.ring, at, colour);
    });
  dots.set(key, image);
  return image;
}
