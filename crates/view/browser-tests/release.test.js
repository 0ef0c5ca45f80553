// Each file of release-0.1/ is all that a browser had stored after some play on that release's pages.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { CHAIN, file, keys, PASSING, play, reload, sees } from "./support.js";

/** Runs the command under which a game was stored, in a browser that has it. */
async function revisit(t, name, args, suffix = "") {
  const page = await play(t, args);
  const stored = JSON.parse(readFileSync(join(import.meta.dirname, "release-0.1", `${name}.json`), "utf8"));
  await page.goto(`${page.url()}no-page`);
  await page.evaluate(
    ([stored, suffix]) => {
      for (const storage of [localStorage, sessionStorage]) storage.clear();
      for (const [key, text] of Object.entries(stored)) localStorage.setItem(key + suffix, text);
    },
    [stored, suffix],
  );
  await page.goto(new URL("/", page.url()).href);
  // Opening must itself lose nothing.
  await reload(page);
  return page;
}

test("a town of release 0.1 opens with its points and the move undone", async (t) => {
  const page = await revisit(t, "town-file", ["town", "play", file("a.game", CHAIN), "--points=geometric"]);
  await sees(page, { clock: "2 / 3", score: "128", stars: "0 of 1", bombs: "1 of 1" });
  await keys(page, "y");
  await sees(page, { clock: "3 / 3", score: "126", bombs: "0 of 1" });
});

test("a game that release 0.1 set aside comes back", async (t) => {
  const args = ["town", "play", file("a.game", CHAIN), "--points=geometric"];
  await sees(await revisit(t, "town-file", args, "/unreadable"), { clock: "2 / 3", score: "128" });
});

test("a town that New made in release 0.1 opens", async (t) => {
  const page = await revisit(t, "town-new", ["town", "play"]);
  await sees(page, { clock: "2 / 2", score: "624", tiles: "118 tiles left" });
});

test("ghosts of release 0.1 open with their routes, the step undone and a maze half drawn", async (t) => {
  const page = await revisit(t, "ghosts-draft", ["ghosts", "play", file("a.maze", PASSING)]);
  assert.equal(await page.inputValue("#text"), "4 1 1\na<bA");
  await page.click("#cancel");
  await sees(page, { clock: "1 / 2", "route-0": "A 2", "route-1": "B 2" });
  assert.equal(await page.getAttribute("#ghost-1", "aria-pressed"), "true");
});

test("a generated maze of release 0.1 opens", async (t) => {
  const page = await revisit(t, "ghosts-generated", ["ghosts", "play"]);
  await sees(page, { clock: "1 / 1", optimum: "12", needed: "11" });
});
