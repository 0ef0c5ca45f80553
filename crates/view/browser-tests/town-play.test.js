import assert from "node:assert/strict";
import test from "node:test";
import {
  assertFitsWidth,
  CHAIN,
  click,
  COLOURS,
  file,
  idle,
  keys,
  painted,
  PHONE,
  play,
  read,
  reload,
  run,
  saved,
  sees,
  spot,
} from "./support.js";

const game = file("chain.game", CHAIN);

test("a click previews and plays a tile, a star and a bomb, and the plan is saved", async (t) => {
  const page = await play(t, ["town", "play", game]);
  await page.mouse.move(...(await spot(page, 0, 2)));
  await sees(page, { score: "0", message: /^Would be PUT 1 3 .* tree \(3\) · \+124$/ });
  await click(page, 0, 2);
  await sees(page, { score: "124" });
  await click(page, 2, 4);
  await sees(page, { score: "124", message: /already holds a building of level 3/ });

  await page.click("#bomb");
  await click(page, 2, 4);
  await sees(page, { score: "74", bombs: "0 of 1" });
  await page.click("#star");
  await click(page, 2, 0);
  await sees(page, { score: "78", stars: "0 of 1", tiles: "3 tiles left" });
  assert.equal(
    run("town", "check", await saved(page, "save-puzzle"), "--plan", await saved(page, "save-plan")),
    "78\n",
  );
});

test("keys play, undo and redo, and a reload keeps even the moves undone", async (t) => {
  const page = await play(t, ["town", "play", game]);
  await keys(
    page,
    "ArrowRight",
    "ArrowRight",
    "ArrowRight",
    "Enter",
    "ArrowDown",
    "s",
    "Space",
    "b",
    "Enter",
  );
  await sees(page, { clock: "3 / 3", score: "126" });
  await keys(page, "z", "Control+z");
  await sees(page, { clock: "1 / 3", score: "124" });

  await reload(page);
  await sees(page, { clock: "1 / 3", score: "124" });
  assert.ok(await painted(page, "actors", [0, 2], COLOURS.tree));
  await page.click("#redo");
  await sees(page, { clock: "2 / 3", score: "128" });
  await page.click("#undo");
  await click(page, 2, 0);
  await sees(page, { clock: "2 / 2", stars: "1 of 1" });
});

test("a hint is a move that can be played, and the solver finishes to the score that it foretold", async (t) => {
  const page = await play(t, ["town", "play", game, "--points", "geometric", "--time-limit", "20"]);
  await page.click("#hint");
  await sees(page, { message: /^Hint: .* It leads to/ });
  const [, score] = (await page.textContent("#message")).match(/leads to ([\d,]*\d)/);
  await keys(page, "Enter");
  await sees(page, { clock: "1 / 1" });
  await page.click("#finish");
  await sees(page, { score, clock: /^([2-9]) \/ \1$/ });
  const checked = run(
    "town",
    "check",
    game,
    "--points",
    "geometric",
    "--plan",
    await saved(page, "save-plan"),
  );
  assert.equal(checked.trim(), score.replace(",", ""));
});

test("on a phone the first tap previews and the second plays", async (t) => {
  const page = await play(t, ["town", "play", game], PHONE);
  await assertFitsWidth(page);
  await page.touchscreen.tap(...(await spot(page, 0, 2)));
  await sees(page, { score: "0", message: /^Would be/ });
  await page.touchscreen.tap(...(await spot(page, 0, 2)));
  await sees(page, { score: "124" });
});

test("with no file the game is generated, and a new one outlasts a reload", async (t) => {
  const page = await play(t, ["town", "play"]);
  const board = () => saved(page, "save-puzzle").then(read);
  await sees(page, { tiles: "120 tiles left" });
  const first = await board();
  await page.click("#new");
  await idle(page);
  const second = await board();
  assert.notEqual(second, first);
  await reload(page);
  assert.equal(await board(), second);
});
