// The static page. It frames the very pages that `play` and `view` make, and answers them from a worker.
import { button, complain, embedded, find, make, onClicks, part, press, say } from "web/dom.js";
import { download, encode, onDropOrPaste, onFiles } from "web/files.js";
import { attempt } from "web/history.js";
import { ask } from "web/questions.js";
import { Solvers } from "web/static/solvers.js";

/** @import { Host } from "web/questions.js" */

const KINDS = ["ghosts", "town"];
const LAST_KIND = "gridwright/kind";

const { worker, wasm } = embedded("data");
const solvers = new Solvers(worker, wasm);
const [seconds, agents] = [find("seconds", HTMLSelectElement), find("agents", HTMLInputElement)];

/** @type {Host["send"]} */
const send = (route, body) => solvers.send(route, body, Number(seconds.value));

/** @type {Blob[]} The files of a puzzle that is being watched, or that still lacks a part. */
let held = [];
/** The plan that is being watched, as a file. */
let plan = "";

/**
 * @param {string} kind of puzzle to play; none to watch one
 * @param {string} page
 */
function frame(kind, page, resumes = false) {
  const shown = make("iframe", { title: "The puzzle", srcdoc: page });
  Object.assign(shown, { gridwright: /** @type {Host} */ ({ send, open, resumes }) });
  shown.addEventListener("load", () => {
    if (!kind && shown.contentWindow)
      onDropOrPaste(shown.contentWindow, (files) => open(files).catch(complain));
    shown.focus();
  });
  part("frame").replaceChildren(shown);
  part("watching").hidden = kind !== "";
  for (const own of KINDS) press(button(own), own === kind);
  if (kind)
    attempt(() => [sessionStorage, localStorage].forEach((storage) => storage.setItem(LAST_KIND, kind)));
}

/** @param {string} kind */
async function resume(kind) {
  solvers.stopSearching();
  held = [];
  frame(kind, await ask("/page", kind, send), true);
  say("");
}

/**
 * Plays what is small enough to play, and watches the rest.
 * @param {Blob[]} chosen
 * @param {unknown} [beside] the puzzle that a lone plan is for
 */
async function open(chosen, beside) {
  const files = [...held, ...chosen];
  const question = { files: await Promise.all(files.map(encode)), held: held.length, beside, watches: true };
  const answer = await ask("/open", question, send);
  held = answer.page ? [] : answer.used.map((/** @type {number} */ index) => files[index]);
  if (answer.lacks) return say(answer.lacks);
  solvers.stopSearching();
  if (!answer.page) return watch(null, false);
  frame(answer.opening.kind, answer.page);
  say("");
}

/**
 * @param {number | null} count of a scenario's agents to take
 * @param {boolean} solve even if there is a plan among the files
 */
async function watch(count, solve) {
  say("Working…");
  const answer = await ask(
    "/watch",
    { files: await Promise.all(held.map(encode)), agents: count, solve },
    send,
  );
  frame("", answer.page ?? "");
  plan = answer.plan ?? "";
  agents.value = answer.agents ?? "";
  part("agents-field").hidden = !answer.agents;
  button("save-plan").disabled = plan === "";
  say(answer.verdict);
}

onFiles((files) => open(files).catch(complain));
onClicks({
  ...Object.fromEntries(KINDS.map((kind) => [kind, () => resume(kind).catch(complain)])),
  solve: () => agents.reportValidity() && watch(agents.valueAsNumber || null, true).catch(complain),
  "save-plan": () => download("solved.plan", plan),
});
const last = attempt(() => sessionStorage.getItem(LAST_KIND) ?? localStorage.getItem(LAST_KIND));
resume(KINDS.find((kind) => kind === last) ?? KINDS[0]).catch(complain);
