// What the solver says of a game under way: the optimum, and how far from it the player is.
import { complain, counted, grouped, show } from "web/dom.js";
import { limitOf, search } from "web/solver.js";

/** @import { Place } from "web/art.js" */
/** @import { Maze } from "web/ghosts/draw.js" */

/**
 * @typedef {{status: string, reason: string | null, isOutOfMemory: boolean, isStopped: boolean}} Ending
 * @typedef {Ending & {bound: number, paths: Place[][] | null}} Verdict
 */

/** @param {Ending} ending */
export const isOpen = ({ status }) => status === "feasible" || status === "unknown";

/** @param {Ending} ending of a search that found no plan */
export const noPlan = (ending) =>
  ending.reason === null
    ? `No plan was found before ${limitOf(ending)}. There may still be one.`
    : `The ghosts cannot all get home: ${ending.reason}.`;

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
    show({ optimum: "…", unsolvable: "" });
  }

  /**
   * @param {Place[]} starts
   * @param {boolean} [retries] whether to search again, if the last search from there found nothing
   * @returns {Promise<Verdict>}
   */
  async from(starts, retries = false) {
    const known = await this.#verdicts.get(String(starts))?.catch(() => undefined);
    if (known && !(retries && known.status === "unknown")) return known;
    const question = { maze: { ...this.maze, starts } };
    const verdict = search("/ghosts/advise", question, { goOn: (found) => isOpen(found) && {} });
    this.#verdicts.set(String(starts), verdict);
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
      const best = asked === this.#latest && (await this.from(this.maze.starts));
      const here = asked === this.#latest && (await this.from(places));
      if (!best || !here || asked !== this.#latest) return;
      const lost = steps + here.bound - best.bound;
      const gap = lost === 0 ? "none lost" : `${counted(lost, "step")} lost`;
      const proved = best.status === "optimal" && here.status === "optimal";
      show({ optimum: inWords(best), needed: inWords(here), gap: proved ? gap : "" });
      show({ unsolvable: best.paths ? "" : noPlan(best) });
    };
    this.#reports = this.#reports.then(fill).catch(complain);
  }
}
