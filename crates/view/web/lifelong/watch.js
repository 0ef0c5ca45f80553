// The screen that replays a lifelong fleet: each robot's heading and current goal, and the throughput.
import { ART, label, paint, theme } from "web/art.js";
import { drawChart } from "web/chart.js";
import { counted, DATA, grouped, say, show } from "web/dom.js";
import { colourOf, nameOf, writeName } from "web/ghosts/draw.js";
import { Tracks } from "web/ghosts/tracks.js";
import { watch } from "web/ghosts/watch.js";
import { viewport } from "web/screen.js";

/** @import { Pen, Place, Square } from "web/art.js" */

/**
 * @typedef {object} Run a problem, and its steps as far as they are legal
 * @property {import("web/ghosts/draw.js").Maze} maze
 * @property {[place: Place, heading: number][]} arrows on its one-way cells
 * @property {string} map its file
 * @property {Place[]} tasks which are dealt to the agents in turn
 * @property {boolean} turns whether robots take a step to turn
 * @property {boolean} gap
 * @property {string[]} moves as for `Tracks`. A turn is the new heading in lower case.
 * @property {number[][]} arrivals for each agent, the steps in which it reached a goal
 * @property {number[]} times the seconds that each step took to plan
 * @property {import("web/ghosts/draw.js").Fault | null} fault
 */

const HEADINGS = ["east", "south", "west", "north"];
/** The chart averages over this share of the run, or over at least so many steps. */
const [WINDOW_SHARE, LEAST_WINDOW] = [0.05, 20];

/** A run as a story for `watch`. It can grow while it is watched. */
export class Fleet {
  /** The steps that the chart has room for. */
  span = 0;
  /** @type {number[]} Each agent's longest trip, finished or not. */
  lags = [];
  /** The goals reached by each step, and in a step lately. */
  #totals = [0];
  #rates = [0];

  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.maze = run.maze;
    this.fault = run.fault;
    this.tracks = new Tracks(run.maze, run.moves);
    this.arrivals = run.arrivals.map((steps) => [...steps]);
    this.count();
  }

  /** Works out the figures of the whole run. */
  count() {
    const { steps } = this.tracks;
    const totals = (this.#totals = Array(steps + 1).fill(0));
    for (const own of this.arrivals) for (const step of own) totals[step]++;
    for (let step = 1; step <= steps; step++) totals[step] += totals[step - 1];
    const window = Math.max(LEAST_WINDOW, Math.round(WINDOW_SHARE * Math.max(steps, this.span)));
    this.#rates = totals.map(
      (total, step) => (total - (totals[step - window] ?? 0)) / (Math.min(step, window) || 1),
    );
    this.lags = this.arrivals.map((own) =>
      [...own, steps].reduce((most, end, trip) => Math.max(most, end - (own[trip - 1] ?? 0)), 0),
    );
    show({ window: `Goals reached in a step, averaged over ${grouped(window)} steps` });
  }

  /** @type {(agent: number, step: number) => number} */
  #reached = (agent, step) => this.arrivals[agent].findLastIndex((arrival) => arrival <= step) + 1;

  /** @type {(agent: number, step: number) => number} In quarter turns clockwise from the east. */
  #heading = (agent, step) => {
    const letters = this.tracks.moves[agent];
    while (letters[step - 1] === ".") step--;
    return "eswn".indexOf(letters[step - 1]?.toLowerCase() ?? "e");
  };

  /** @type {import("web/ghosts/watch.js").Story["trip"]} */
  trip = (agent, step) => {
    const [{ tasks }, own, reached] = [this.run, this.arrivals[agent], this.#reached(agent, step)];
    const goal = tasks[(reached * this.arrivals.length + agent) % tasks.length];
    return { goal, first: own[reached - 1] ?? 0, last: own[reached] ?? this.tracks.steps };
  };

  /** @type {(agent: number, step: number) => string} */
  describe = (agent, step) => {
    const facing = this.run.turns ? ` faces ${HEADINGS[this.#heading(agent, step)]}, and` : "";
    return `It${facing} has reached ${counted(this.#reached(agent, step), "goal")}.`;
  };

  /** @param {number} step */
  report(step) {
    const [{ steps }, totals, values] = [this.tracks, this.#totals, this.#rates];
    const top = 1.1 * values.reduce((most, rate) => Math.max(most, rate));
    show({
      reached: totals[step],
      throughput: (totals[step] / (step || 1)).toFixed(2),
      robots: this.arrivals.length,
    });
    drawChart({ unit: "step", span: Math.max(steps, this.span), top, values, guides: [], marks: [] });
    if (step === steps && steps > 0) say(`${counted(totals[step], "goal")} in ${counted(steps, "step")}.`);
    else say("Each robot is bound for the ring that bears its name, and is then given another.");
  }

  /** @type {(pen: Pen, agent: number, at: Square, time: number) => void} */
  #drawRobot = (pen, agent, at, time) => {
    paint(pen, ART.robots[this.#heading(agent, Math.round(time))], at, colourOf(agent));
    writeName(pen, nameOf(this.maze, agent), at, 0.44, ART.ink);
  };

  /**
   * @param {number} at
   * @param {import("web/screen.js").Screen} own
   */
  watch(at, own) {
    const drawBackdrop = (/** @type {Pen} */ pen) => {
      for (const [place, heading] of this.run.arrows) {
        const square = viewport.square(...place);
        if (viewport.shows(square)) label(pen, "→↓←↑"[heading], square, 0.7 * square.side, theme("muted"));
      }
    };
    const story = Object.assign(this, {
      goalsMove: true,
      figure: this.run.turns ? this.#drawRobot : undefined,
    });
    watch(story, at, { ...own, parts: ["fleet", ...own.parts], drawBackdrop });
  }
}

/** Begins the page that `lifelong view` writes. */
export function replay() {
  new Fleet(DATA).watch(DATA.fault ? Infinity : 0, { parts: [] });
}
