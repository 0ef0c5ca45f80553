// Asking Rust, which alone knows the rules: the server over HTTP, or on the static page its WebAssembly.
import { DATA, find, onControls, part, show } from "web/dom.js";

/**
 * @typedef {{status: number, text: string}} Reply
 * @typedef {object} Search
 * @property {number} id
 * @property {(news: any) => void} hear
 * @property {AbortSignal} stop
 * @typedef {(route: string, body: string, search?: Search) => Promise<Reply>} Send
 */

/** How often a search is looked in on, in milliseconds. */
const BEAT = 250;
/** The least seconds of a round of a search. */
const SHORTEST_ROUND = 0.4;
/** The static page's solvers get an eighth of the device's memory, up to this many MiB. */
const MOST_MEMORY = 1024;
/** In GiB, where the browser does not say. */
const USUAL_DEVICE_MEMORY = 4;

const NEVER = new AbortController().signal;

/** The question never got its answer, which says nothing against the question. */
export class Unanswered extends Error {}

export const randomSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];

/** @type {Send} */
async function overHttp(route, body, search) {
  const poll = async () => {
    const question = JSON.stringify({ search: search?.id, stop: search?.stop.aborted });
    const reply = await fetch("/news", { method: "POST", body: question, keepalive: true });
    for (const news of await reply.json()) search?.hear(news);
  };
  // One poll follows another, so that the news come in order.
  let polls = Promise.resolve();
  const timer = search && setInterval(() => (polls = polls.then(poll).catch(() => {})), BEAT);
  search?.stop.addEventListener("abort", () => poll().catch(() => {}));
  try {
    const reply = await fetch(route, { method: "POST", body });
    return { status: reply.status, text: await reply.text() };
  } catch {
    throw new Unanswered("The server has stopped. Run the same command again to go on from here.");
  } finally {
    clearInterval(timer);
    await polls;
  }
}

/** @returns {Send} Each search has a worker of its own, and is stopped by ending that. */
function toWorkers() {
  const bytes = atob(DATA.wasm);
  const compiled = WebAssembly.compile(
    new Uint8Array(bytes.length).map((_, index) => bytes.charCodeAt(index)),
  );
  const script = URL.createObjectURL(new Blob([DATA.worker], { type: "text/javascript" }));
  const quick = new Worker(script);
  const device = "deviceMemory" in navigator ? Number(navigator.deviceMemory) : USUAL_DEVICE_MEMORY;
  const megabytes = Math.min(MOST_MEMORY, (device * 1024) / 8);
  return async (route, body, search) => {
    const [module, { port1, port2 }] = [await compiled, new MessageChannel()];
    const worker = search ? new Worker(script) : quick;
    worker.postMessage({ module, route, body, megabytes }, [port2]);
    /** @type {Promise<Reply>} */
    const reply = new Promise((resolve) => {
      port1.onmessage = ({ data }) => (data.status ? resolve(data) : search?.hear(JSON.parse(data.text)));
      search?.stop.addEventListener("abort", () => resolve({ status: 200, text: "null" }));
    });
    return reply.finally(() => (port1.close(), search && worker.terminate()));
  };
}

const send = DATA.wasm ? toWorkers() : overHttp;

/**
 * @param {string} route
 * @param {unknown} question
 * @param {Search} [search]
 * @returns {Promise<any>}
 */
export async function ask(route, question, search) {
  const { status, text } = await send(route, JSON.stringify(question), search);
  if (status === 200) return JSON.parse(text);
  throw status === 400 ? new Error(text) : new Unanswered(text);
}

const [seconds, bar] = [find("seconds", HTMLSelectElement), find("elapsed", HTMLProgressElement)];
if (DATA.seconds !== undefined) {
  const known = [...seconds.options].find(({ value }) => Number(value) === DATA.seconds);
  (known ?? seconds.appendChild(new Option(`${DATA.seconds} s`, DATA.seconds))).selected = true;
}

/** @type {Set<AbortController>} */
const running = new Set();
export const isSearching = () => running.size > 0;
export const stopSearching = () => running.forEach((search) => search.abort());
onControls(() => ({ stop: stopSearching }));
addEventListener("pagehide", stopSearching);

/**
 * A busy worker hears nothing, so on the static page a search goes in rounds that double in length. Each goes
 * on from the last, and a Stop keeps what the finished rounds have found. The first is always finished.
 * @param {string} route
 * @param {{seconds: number}} question
 * @param {Search} search
 * @param {(answer: any) => object | false} goOn
 */
async function inRounds(route, question, { id, hear, stop }, goOn) {
  const rounds = [question.seconds];
  while (rounds[0] >= 2 * SHORTEST_ROUND) rounds.splice(0, 1, rounds[0] / 2, rounds[0] / 2);
  let best;
  for (const seconds of rounds) {
    let news;
    /** @type {Search} */
    const round = { id, hear: (/** @type {unknown} */ told) => (news = told), stop: best ? stop : NEVER };
    best = (await ask(route, { ...question, seconds }, round)) ?? best;
    const changes = !stop.aborted && !best.isOutOfMemory && goOn(best);
    if (!changes) break;
    if (news) hear(news);
    question = { ...question, ...changes };
  }
  return best;
}

/**
 * Asks a question that takes up to the time chosen. Meanwhile the page shows its progress and a Stop, after
 * which the answer is the best so far and has `isStopped`.
 * @param {string} route
 * @param {object} question
 * @param {object} how
 * @param {(answer: any) => object | false} [how.goOn] what to change in the question to go on from an answer
 *   that is not settled
 * @param {(news: any) => string} [how.progress] puts news into words
 * @param {number} [how.time]
 */
export async function search(route, question, { goOn, progress, time = Number(seconds.value) }) {
  const [stop, id, start] = [new AbortController(), randomSeed(), performance.now()];
  let words = "Searching…";
  const timer = setInterval(() => {
    show({ progress: words });
    bar.value = (performance.now() - start) / (1000 * time || 1);
    part("search").hidden = false;
  }, BEAT);
  running.add(stop);
  try {
    const hear = (/** @type {unknown} */ news) => (words = progress?.(news) ?? words);
    const ticket = { ...question, search: id, seconds: time };
    const own = { id, hear, stop: stop.signal };
    const answer = await (DATA.wasm && goOn ? inRounds(route, ticket, own, goOn) : ask(route, ticket, own));
    return { ...answer, isStopped: stop.signal.aborted };
  } finally {
    clearInterval(timer);
    running.delete(stop);
    part("search").hidden = true;
  }
}

/**
 * What ended a search that has no proof, to follow "before" or "until".
 * @param {{isStopped: boolean, isOutOfMemory: boolean}} ending
 */
export function limitOf({ isStopped, isOutOfMemory }) {
  if (isOutOfMemory) return "the solver's memory ran out";
  return isStopped ? "it was stopped" : "the solver's time ran out";
}
