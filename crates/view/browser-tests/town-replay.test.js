import assert from "node:assert/strict";
import { statSync } from "node:fs";
import test from "node:test";
import { assertFitsWidth, CHAIN, COLOURS, file, keys, painted, PHONE, run, sees, view } from "./support.js";

const game = file("chain.game", CHAIN);

test("a chain of merges is shown with the queue, the items and the score, forwards and back", async (t) => {
  const plan = file("chain.plan", "PUT 1 3\nBOMBER 3 5\nSTAR 3 1\nEND\n");
  const page = await view(t, ["town", "view", game, "--plan", plan], { ...PHONE, colorScheme: "dark" });
  await assertFitsWidth(page);
  await sees(page, { score: "0", tiles: "4 tiles left", stars: "1 of 1" });
  assert.ok(await painted(page, "actors", [0, 0], COLOURS.grass));

  await page.click("#forward");
  await sees(page, {
    score: "124",
    message: /PUT 1 3 · grass \(1\) ×3 → bush \(2\) ×3 → tree \(3\) · \+124$/,
  });
  assert.equal(await page.getAttribute("#queue", "aria-label"), "Coming levels: 1, 1, 2");
  assert.ok(await painted(page, "actors", [0, 2], COLOURS.tree));
  assert.ok(!(await painted(page, "actors", [0, 0], COLOURS.grass)));

  await page.click("#play");
  const score = run("town", "check", game, "--plan", plan).trim();
  await sees(page, { clock: "3 / 3", score, stars: "0 of 1", bombs: "0 of 1" });
  assert.ok(!(await painted(page, "actors", [2, 4], COLOURS.tree)));

  await keys(page, "Home");
  assert.ok(await painted(page, "actors", [0, 0], COLOURS.grass));
  assert.ok(await painted(page, "actors", [2, 4], COLOURS.tree));
});

test("an illegal move is marked and explained", async (t) => {
  const page = await view(t, ["town", "view", game, "--plan", file("bad.plan", "PUT 2 2\nPUT 3 5\nEND\n")]);
  await sees(page, { clock: "1 / 1", message: /move 2, `PUT 3 5`: the cell already holds a building/ });
  assert.ok(await painted(page, "actors", [2, 4], COLOURS.fault));
});

test("a plan's text stays text", async (t) => {
  const plan = file("markup.plan", "PUT 2 2\n</script><b>bold\nEND\n");
  const page = await view(t, ["town", "view", game, "--plan", plan]);
  await keys(page, "End");
  await sees(page, { clock: "1 / 1", message: /^Illegal plan: line 2/ });
  assert.equal(await page.locator("#message *").count(), 0);
});

test("a game of 100,000 moves stores no frames, and any move can be reached", async (t) => {
  const rounds = 50_000;
  const board = `${".".repeat(40)}\n`.repeat(40);
  const long = file("long.game", `40 40\n0 ${rounds}\n${board}${rounds}\n${"1 ".repeat(rounds)}\n`);
  const plan = file("long.plan", `${"PUT 7 9\nBOMBER 7 9\n".repeat(rounds)}END\n`);
  const page = await view(t, ["town", "view", long, "--plan", plan]);
  assert.ok(statSync(new URL(page.url())).size < 40 * 2 * rounds, "a frame would take 1,600 bytes");
  await keys(page, "End");
  await sees(page, { clock: "100,000 / 100,000", score: "100,000" });
  await page.locator("#scrubber").fill("61");
  await sees(page, { score: "64", tiles: "49,969 tiles left" });
});
