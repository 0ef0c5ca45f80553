// What the solver says of a game under way: the optimum, and how far from it the player is.
import { complain, counted, grouped, show } from "web/dom.js";
import { ask } from "web/questions.js";

/** @import { Place } from "web/art.js" */
/** @import { Maze } from "web/ghosts/draw.js" */

/** @typedef {{status: string, bound: number, paths: Place[][] | null}} Verdict */

/** @param {Verdict} verdict */
function inWords({ status, bound, paths }) {
  if (status === "optimal") return grouped(bound);
  if (status === "unsolvable") return "no way";
  return paths ? `${grouped(bound)} to ${grouped(paths[0].length - 1)}` : `${grouped(bound)} or more`;
}

export class Advice {
  /** @type {Map<string, Promise<Verdict>>} */
  #verdicts = new Map();
  #reports = Promise.resolve();
  #latest = 0;

  /** @param {Maze} maze */
  constructor(maze) {
    this.maze = maze;
    show({ optimum: "…" });
  }

  /**
   * @param {Place[]} starts
   * @returns {Promise<Verdict>}
   */
  from(starts) {
    const key = String(starts);
    const verdict = this.#verdicts.get(key) ?? ask("/ghosts/solve", { maze: { ...this.maze, starts } });
    this.#verdicts.set(key, verdict);
    verdict.catch(() => this.#verdicts.delete(key));
    return verdict;
  }

  /** Blanks the figures of a position that has been left. */
  withdraw() {
    this.#latest++;
    show({ needed: "…", gap: "" });
  }

  /**
   * Fills in the figures. Positions that are left before their turn are never solved.
   * @param {Place[]} places
   * @param {number} steps taken to reach them
   */
  report(places, steps) {
    const asked = this.#latest;
    const fill = async () => {
      if (asked !== this.#latest) return;
      const [best, here] = [await this.from(this.maze.starts), await this.from(places)];
      if (asked !== this.#latest) return;
      const lost = steps + here.bound - best.bound;
      const gap = lost === 0 ? "none lost" : `${counted(lost, "step")} lost`;
      const proved = best.status === "optimal" && here.status === "optimal";
      show({ optimum: inWords(best), needed: inWords(here), gap: proved ? gap : "" });
    };
    this.#reports = this.#reports.then(fill).catch(complain);
  }
}
