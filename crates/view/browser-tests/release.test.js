// Each file of releases/ is all that a browser had stored after some play on the pages of the first or the second.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import {
  CHAIN,
  choose,
  entries,
  file,
  idle,
  keys,
  onBothPages,
  PASSING,
  play,
  press,
  reload,
  sees,
} from "./support.js";

/** Visits the page as for the first time, in a browser that has what a release stored. */
async function revisit(page, name, suffix = "") {
  const stored = JSON.parse(readFileSync(join(import.meta.dirname, "releases", `${name}.json`), "utf8"));
  await page.evaluate(
    ([stored, suffix]) => {
      for (const storage of [localStorage, sessionStorage]) storage.clear();
      for (const [key, text] of Object.entries(stored)) localStorage.setItem(key + suffix, text);
      indexedDB.deleteDatabase("gridwright");
    },
    [stored, suffix],
  );
  await page.reload();
  // Opening must itself lose nothing.
  await reload(page);
  return page;
}

const town = ["town", "play", file("a.game", CHAIN), "--points=geometric"];

for (const suffix of ["", "/unreadable"]) {
  test(`a town that the first release ${suffix ? "set aside" : "stored"} opens with its points and the move undone`, async (t) => {
    const page = await revisit(await play(t, town), "first-town-file", suffix);
    await sees(page, { title: "a.game", clock: "2 / 3", score: "128", stars: "0 of 1", bombs: "1 of 1" });
    await keys(page, "y");
    await sees(page, { clock: "3 / 3", score: "126", bombs: "0 of 1" });
  });
}

test("the generated puzzles of the first release open", async (t) => {
  const page = await revisit(await play(t, ["town", "play"]), "first-town-new");
  await sees(page, { clock: "2 / 2", score: "624", tiles: "118 tiles left" });
  await page.server.restart(["ghosts", "play"]);
  await sees(await revisit(page, "first-ghosts-generated"), { clock: "1 / 1", optimum: "12", needed: "11" });
});

test("ghosts of the first release open with their routes, the step undone and a maze half drawn", async (t) => {
  const page = await revisit(
    await play(t, ["ghosts", "play", file("a.maze", PASSING)]),
    "first-ghosts-draft",
  );
  assert.equal(await page.inputValue("#text"), "4 1 1\na<bA");
  await press(page, "cancel");
  await sees(page, { clock: "1 / 2", "route-0": "A 2", "route-1": "B 2" });
  assert.equal(await page.getAttribute("#ghost-1", "aria-pressed"), "true");
});

onBothPages("the history of the second release opens whole, and is copied once", async (page) => {
  await revisit(page, "second");
  await choose(page, "a drawing");
  assert.equal(await page.inputValue("#text"), "4 1 1\na<bA");
  await press(page, "undo");
  assert.match(await page.inputValue("#text"), /\n# {4}####\n/);
  await press(page, "cancel");
  await sees(page, { title: "a.maze", clock: "1 / 2", "route-0": "A 1", "route-1": "B 2" });
  await choose(page, "b.game");
  await sees(page, { message: /^Illegal plan: move 2/ });
  await choose(page, "a.game");
  await sees(page, { clock: "2 / 3", score: "128", points: /2,500/ });

  const before = await entries(page);
  await press(page, "history");
  await page.getByRole("button", { name: "Delete b.game" }).click();
  await idle(page);
  await page.evaluate(() => localStorage.setItem("gridwright/2/town/x", "{damaged"));
  await reload(page);
  await sees(page, { message: /1 game of an earlier release could not be read/ });
  assert.deepEqual(
    await entries(page),
    before.filter((entry) => !entry.startsWith("b.game")),
  );
  assert.equal(await page.evaluate(() => localStorage.length), 5);
});
