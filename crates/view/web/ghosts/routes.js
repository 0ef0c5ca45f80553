// The routes that a player gives the ghosts: drawn on the board, listed beside it, and explained when they clash.
import { ART, freshPen, label, paint } from "web/art.js";
import { button, make, part, press, show } from "web/dom.js";
import { colourOf, drawGhost, nameOf, samePlace } from "web/ghosts/draw.js";

/** @import { Pen, Place } from "web/art.js" */
/** @import { Fault, Maze, MazeView } from "web/ghosts/draw.js" */

/**
 * Each route as a line, with its length at its end and a mark where it waits.
 * @param {Pen} pen
 * @param {MazeView} view
 * @param {Place[]} places where the ghosts stand
 * @param {Place[][]} routes
 */
export function drawRoutes(pen, view, places, routes) {
  const { cell } = view.viewport;
  const side = Math.max(cell * 0.55, 20);
  routes.forEach((route, agent) => {
    const stops = [places[agent], ...route];
    const points = view.path(pen, agent, stops, Math.max(2, cell * 0.1));
    points.forEach(([x, y], step) => {
      if (step === 0 || (step < route.length && !samePlace(stops[step - 1], stops[step]))) return;
      const at = { x: x - side / 2, y: y - side / 2, side };
      paint(pen, ART.ring, at, colourOf(agent));
      label(pen, step < route.length ? "II" : String(step), at, side * 0.42, ART.ink);
    });
  });
}

/**
 * Makes a button for each ghost.
 * @param {Maze} maze
 * @param {(agent: number) => void} choose
 */
export function listGhosts(maze, choose) {
  part("ghosts").replaceChildren();
  maze.starts.forEach((_, agent) => {
    const icon = make("canvas", { className: "icon" });
    const choice = make("button", { id: `ghost-${agent}`, onclick: () => choose(agent) });
    choice.dataset.then = "board";
    choice.append(icon, make("span", { id: `route-${agent}` }));
    part("ghosts").append(choice);
    drawGhost(freshPen(icon), agent, "", { x: 0, y: 0, side: 26 });
  });
}

/**
 * @param {Maze} maze
 * @param {Place[][]} routes
 * @param {number} chosen
 */
export function showLengths(maze, routes, chosen) {
  routes.forEach(({ length }, agent) => {
    show({ [`route-${agent}`]: nameOf(maze, agent) + (length ? ` ${length}` : "") });
    press(button(`ghost-${agent}`), agent === chosen);
  });
}

/**
 * A fault in words, with the rule if two ghosts have met.
 * @param {Fault} fault
 */
export function explain({ text, agents }) {
  if (agents.length < 2) return text;
  return `${text}. Ghosts cannot share a cell or pass each other: let one wait, or step aside.`;
}

/**
 * Offers a wait to each ghost that would move into another.
 * @param {Maze} maze
 * @param {Fault | null} fault
 * @param {(agent: number) => void} wait
 */
export function offerWaits(maze, fault, wait) {
  const moving = fault?.agents.filter((_, index) => !samePlace(...fault.attempts[index])) ?? [];
  const offers = (fault?.agents.length === 2 ? moving : []).map((agent) => {
    const textContent = `Let ${nameOf(maze, agent)} wait`;
    const offer = make("button", { id: `wait-${agent}`, textContent, onclick: () => wait(agent) });
    offer.dataset.then = "board";
    return offer;
  });
  part("waits").replaceChildren(...offers);
}
