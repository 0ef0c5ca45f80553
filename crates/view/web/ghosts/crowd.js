// A plan for any number of agents, and what can be counted from it.
/** @import { Place } from "web/art.js" */
/** @import { Maze } from "web/ghosts/draw.js" */

export class Crowd {
  #columns;
  #moves;
  /** For each agent, its cell at each step. */
  #tracks;

  /**
   * @param {Maze} maze
   * @param {string[]} moves for each agent, a letter a step
   */
  constructor({ rows, columns, starts }, moves) {
    this.#columns = columns;
    this.#moves = moves;
    this.steps = moves[0].length;
    /** For each agent, the step from which it stays where it ends. */
    this.arrivals = moves.map((headings) => {
      let arrival = headings.length;
      while (headings[arrival - 1] === ".") arrival--;
      return arrival;
    });
    /** For each cell, the steps that agents wait on it before they have arrived. */
    this.waits = new Uint32Array(rows * columns);
    /** @type {Record<string, number>} */
    const offsets = { N: -columns, S: columns, W: -1, E: 1, ".": 0 };
    this.#tracks = moves.map((headings, agent) => {
      const track = new Uint32Array(this.steps + 1);
      track[0] = starts[agent][0] * columns + starts[agent][1];
      for (let step = 0; step < this.steps; step++) {
        track[step + 1] = track[step] + offsets[headings[step]];
        if (headings[step] === "." && step < this.arrivals[agent]) this.waits[track[step]]++;
      }
      return track;
    });
  }

  /** @type {(agent: number, step: number) => Place} */
  place = (agent, step) => {
    const cell = this.#tracks[agent][step];
    return [Math.floor(cell / this.#columns), cell % this.#columns];
  };

  /** @param {number} agent */
  corners(agent) {
    const headings = this.#moves[agent];
    const places = [];
    for (let step = 0; step <= this.steps; step++) {
      if (step === 0 || headings[step - 1] !== headings[step]) places.push(this.place(agent, step));
    }
    return places;
  }
}
