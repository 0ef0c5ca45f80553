// The application, served or static: its start screen, its dialogs, opening files, and where it begins.
import { ART, freshPen, paint } from "web/art.js";
import { complain, counted, DATA, find, onControls, part, say } from "web/dom.js";
import { encode, onFiles } from "web/files.js";
import "web/ghosts/crowd.js";
import { drawGhost } from "web/ghosts/draw.js";
import "web/ghosts/editor.js";
import { buttonFor, isHistory, listHistory, openHistory, saveHistory } from "web/history.js";
import "web/lifelong/run.js";
import { enter } from "web/screen.js";
import * as session from "web/session.js";
import { ask, isSearching, randomSeed, Unanswered } from "web/solver.js";
import * as store from "web/store.js";
import { drawTile } from "web/town/draw.js";
import "web/town/play.js";
import { upgrade } from "web/upgrade.js";

/** @import { Pen, Square } from "web/art.js" */
/** @typedef {{name: string | null, cases: session.Work[], chosen: number, notes: string[]}} Opening */

/** @type {Record<string, (pen: Pen, index: number, at: Square) => void>} A few of each make an example's picture. */
const EMBLEMS = {
  ghosts: (pen, index, at) => drawGhost(pen, index, "", at),
  crowd: (pen, index, at) => drawGhost(pen, index, "", at),
  town: (pen, index, at) => drawTile(pen, 2 * index + 1, at),
  fleet: (pen, index, at) => paint(pen, ART.robots[index], at, ART.agents[index + 3]),
};

const { inTurn, kinds, leaving } = session;

/** @type {{name: string, base64: string}[]} Files that wait for the rest of their puzzle. */
let held = [];

function goHome() {
  session.close();
  enter({ parts: ["start"] }, { rows: 1, columns: 1 });
  part("latest").replaceChildren(...store.list().slice(0, 3).map(buttonFor));
  say("");
}

/**
 * @param {Opening} opening one with no name is a plan for the puzzle that is shown
 * @param {boolean} [goesOn]
 */
async function present({ name, cases, chosen, notes }, goesOn) {
  const file = name !== null && cases.length > 1 ? { name, cases, chosen } : null;
  await session.open(cases[chosen], name === null ? {} : { name, file, goesOn });
  const { kind } = cases[chosen];
  inTurn(() => kind === session.current?.entry.kind && kinds[kind].begin?.());
  const others = file ? [`${name} has ${counted(cases.length, "case")}: choose one at the top.`] : [];
  const fault = cases[chosen].state.fault ? [`${part("message").textContent}.`] : [];
  if (file || notes.length > 0) say([...fault, ...others, ...notes].join(" "), fault[0] ? "fault" : "plain");
}

/** A new town is scored as the one that is shown. */
const points = () => session.current?.contents.state.points ?? DATA.points;

/** @param {Blob[]} chosen */
async function openFiles(chosen) {
  if (chosen.length === 1 && (await isHistory(chosen[0]))) {
    await openHistory(chosen[0]);
    await listHistory();
    return find("history-dialog", HTMLDialogElement).showModal();
  }
  const { entry, contents } = session.current ?? {};
  const shown = entry && {
    name: entry.name,
    case: contents?.file?.chosen,
    ...kinds[entry.kind].shown(contents?.state),
  };
  const files = [...held, ...(await Promise.all(chosen.map(encode)))];
  const answer = await ask("/open", { files, held: held.length, shown, points: points() });
  held = answer.held.map((/** @type {number} */ index) => files[index]);
  if (answer.lacks) say(answer.lacks);
  else await present(answer.opening);
  // Text that was refused stays, to be mended.
  if (!(chosen[0] instanceof File)) find("pasted", HTMLTextAreaElement).value = "";
}

function chooseCase() {
  const [file, chosen] = [session.current?.contents.file, find("case", HTMLSelectElement).selectedIndex];
  if (file) leaving(() => session.open(file.cases[chosen], { file: { ...file, chosen }, goesOn: true }));
}

/** @param {string} kind */
const generate = (kind) =>
  leaving(async () => present(await ask(`/new/${kind}`, { seed: randomSeed(), points: points() })));

/** Goes on with this tab's work after a reload, or else with the latest work on what the command named. */
async function begin() {
  const [damaged, { run, here }] = [await upgrade(), session.lastPlace()];
  /** @type {Opening | undefined} */
  const start = DATA.start;
  const work = start?.cases[start.chosen];
  const puzzle = work && !work.planned && session.digest(kinds[work.kind].puzzle(work.state));
  const [latest] = store.list().filter((entry) => {
    if (session.ORIGIN)
      return entry.origin === session.ORIGIN && (entry.kind === "town") === (work?.kind === "town");
    return entry.puzzle === puzzle;
  });
  const isReload = run === DATA.run;
  const isNamed = !session.ORIGIN && latest?.kind === work?.kind;
  const bookmark = isReload && session.lookUp(here) ? here : isReload || isNamed ? undefined : latest;
  try {
    if (bookmark) await session.resume(bookmark);
    else if (start && (here || !isReload)) await present(start, true);
    else goHome();
  } catch (error) {
    goHome();
    if (error instanceof Unanswered) throw error;
    throw new Error("The stored game could not be read. It is still in the history.", { cause: error });
  }
  if (damaged > 0) say(`${counted(damaged, "game")} of an earlier release could not be read.`, "fault");
}

for (const name of ["paste", "save", "history", "help"]) {
  part(name).addEventListener("click", () => find(`${name}-dialog`, HTMLDialogElement).showModal());
}
onFiles((files) => leaving(() => openFiles(files)));
onControls(() => ({
  ...Object.fromEntries(Object.keys(kinds).map((kind) => [`new-${kind}`, () => generate(kind)])),
  new: () => generate(session.current?.entry.kind ?? ""),
  start: () => leaving(goHome),
  earlier: () => leaving(() => session.resume()),
  case: chooseCase,
  history: () => (isSearching() ? listHistory().catch(complain) : inTurn(listHistory)),
  "save-history": () => inTurn(saveHistory),
}));
for (const [kind, draw] of Object.entries(EMBLEMS)) {
  const side = kind === "crowd" ? 24 : 48;
  const pen = freshPen(find(`${kind}-emblem`, HTMLCanvasElement), 144, 48);
  for (let index = 0; index * side * side < 144 * 48; index++) {
    draw(pen, index, { x: (index * side) % 144, y: side * Math.floor((index * side) / 144), side });
  }
}
inTurn(begin);
