// Where each of any number of agents stands at each step, and what can be counted from that.
/** @import { Place } from "web/art.js" */
/** @import { Maze } from "web/ghosts/draw.js" */

export class Tracks {
  #maze;
  /** For each step, each agent's cell. */
  #frames;
  /** @type {Uint32Array | undefined} */
  #holdUps;

  /**
   * @param {Maze} maze
   * @param {string[]} moves for each agent, a letter a step: a point of the compass to go to, or `.` to wait.
   *   Any other letter is a step spent on the spot without waiting.
   */
  constructor(maze, moves) {
    this.#maze = maze;
    this.#frames = [Uint32Array.from(maze.starts, ([row, column]) => row * maze.columns + column)];
    this.moves = maze.starts.map(() => "");
    this.extend(moves);
  }

  get steps() {
    return this.#frames.length - 1;
  }

  /** @param {string[]} moves that follow */
  extend(moves) {
    /** @type {Record<string, number>} */
    const offsets = { N: -this.#maze.columns, S: this.#maze.columns, W: -1, E: 1 };
    for (let step = 0; step < moves[0]?.length; step++) {
      this.#frames.push(
        this.#frames[this.steps].map((cell, agent) => cell + (offsets[moves[agent][step]] ?? 0)),
      );
    }
    this.moves = this.moves.map((letters, agent) => letters + (moves[agent] ?? ""));
    this.#holdUps = undefined;
  }

  /** @type {(agent: number, step: number) => Place} */
  place = (agent, step) => {
    const cell = this.#frames[step][agent];
    return [Math.floor(cell / this.#maze.columns), cell % this.#maze.columns];
  };

  paths(steps = this.steps) {
    return this.moves.map((_, agent) =>
      Array.from({ length: steps + 1 }, (_, step) => this.place(agent, step)),
    );
  }

  /** @param {number} agent */
  corners(agent, first = 0, last = this.steps) {
    const [letters, places] = [this.moves[agent], [this.place(agent, first)]];
    for (let step = first + 1; step <= last; step++) {
      if (step === last || letters[step - 1] !== letters[step]) places.push(this.place(agent, step));
    }
    return places;
  }

  /**
   * The step from which an agent stays where it ends.
   * @param {number} agent
   */
  arrival(agent) {
    return this.#frames.findLastIndex((frame) => frame[agent] !== this.#frames[this.steps][agent]) + 1;
  }

  /** For each cell, the steps that agents wait on it while another is on the cell that they go to next. */
  get holdUps() {
    if (this.#holdUps) return this.#holdUps;
    const holdUps = new Uint32Array(this.#maze.cells.length);
    // Time runs backwards here, so that each agent's next cell is known when it waits.
    const [next, takenAt] = [
      new Int32Array(this.moves.length).fill(-1),
      new Int32Array(holdUps.length).fill(-1),
    ];
    for (let step = this.steps - 1; step >= 0; step--) {
      const [before, after] = [this.#frames[step], this.#frames[step + 1]];
      for (const frame of [before, after]) for (const cell of frame) takenAt[cell] = step;
      before.forEach((cell, agent) => {
        if (cell !== after[agent]) next[agent] = after[agent];
        else if (this.moves[agent][step] === "." && takenAt[next[agent]] === step) holdUps[cell]++;
      });
    }
    return (this.#holdUps = holdUps);
  }
}
