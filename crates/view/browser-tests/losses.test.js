// Each way in which a user's work could be lost, on both pages.
import assert from "node:assert/strict";
import {
  allow,
  CHAIN,
  choose,
  click,
  drag,
  entries,
  file,
  give,
  hall,
  idle,
  keys,
  onBothPages,
  openTab,
  PASSING,
  play,
  press,
  read,
  reload,
  run,
  saved,
  sees,
} from "./support.js";

const text = (page) => idle(page).then(() => page.inputValue("#text"));
const figure = async (page, id) => Number((await page.textContent(`#${id}`)).replaceAll(",", ""));

onBothPages("the editor keeps mistyped text, a drawing pasted over, and each tab's own", async (page) => {
  await give(page, { "p.maze": PASSING });
  await press(page, "edit");
  await drag(page, [2, 1], [2, 3]);
  const drawn = await text(page);
  assert.notEqual(drawn, PASSING);

  await page.fill("#text", "4 1 1\na<bA");
  await idle(page);
  await click(page, 1, 4);
  await sees(page, { message: /not a maze yet/ });
  await reload(page);
  assert.equal(await text(page), "4 1 1\na<bA");

  await page.fill("#text", "3 1 1\na A\n");
  await reload(page);
  await press(page, "undo", "undo");
  assert.equal(await text(page), drawn);

  const second = await openTab(page);
  await choose(second, "a drawing");
  await press(second, "empty");
  assert.doesNotMatch(await text(second), /#/);
  await page.bringToFront();
  await reload(page);
  assert.equal(await text(page), drawn);

  await give(page, { "chain.game": CHAIN });
  await press(page, "earlier");
  assert.equal(await text(page), drawn);
});

onBothPages("a crowd's best plan outlasts Stop, a reload, other puzzles and worse searches", async (page) => {
  const files = hall("hall", 120, 17);
  await give(page, files);
  await page.fill("#agents", "100");
  await page.selectOption("#objective", "sum-of-costs");
  await page.selectOption("#seconds", "60");
  await page.click("#solve");
  await sees(page, { progress: /^Sum of costs [\d,]+, at least/ });
  await press(page, "stop");
  await sees(page, { message: /before it was stopped/, "agent-count": "of 100" });
  const sum = await figure(page, "costs");

  await reload(page);
  assert.equal(await figure(page, "costs"), sum);
  await press(page, "start", "new-ghosts", "start", "new-town");
  await choose(page, "100 agents");
  await allow(page, 0);
  await press(page, "solve");
  const best = await figure(page, "costs");
  assert.ok(best <= sum);
  const named = ["--map", "--scen"].flatMap((flag, index) => [flag, file(...Object.entries(files)[index])]);
  const plan = ["--agents=100", "--objective=sum-of-costs", "--plan", await saved(page, "save-plan")];
  assert.equal(run("ghosts", "check", ...named, ...plan), `${best}\n`);

  await page.fill("#agents", "120");
  await press(page, "solve");
  await sees(page, {
    message: /^No plan was found before the solver's time ran out/,
    "agent-count": "of 120",
  });
  await page.fill("#agents", "100");
  await page.locator("#agents").blur();
  await idle(page);
  assert.equal(await figure(page, "costs"), best);
});

onBothPages("large towns fill no storage, and their plans outlast a reload", async (page) => {
  const board = `${".".repeat(101)}\n`.repeat(100);
  for (let stars = 0; stars < 8; stars++) {
    const game = `100 101\n${stars} 0\n${board}400000\n${"1 ".repeat(400_000)}\n`;
    await give(page, { [`${stars}.game`]: game, "a.plan": "PUT 1 1\nPUT 1 2\nPUT 1 3\nEND\n" });
  }
  await reload(page);
  assert.equal((await entries(page)).filter((entry) => entry.includes("3 moves, 32 points")).length, 8);
  await choose(page, "0.game");
  await sees(page, { score: "32", stars: "0 of 0" });
  assert.ok(await page.isHidden("#unstored"));
});

onBothPages("Finish and Improve leave a way back, and tabs overwrite nothing", async (page) => {
  await give(page, { "chain.game": CHAIN });
  await click(page, 2, 0);
  await page.selectOption("#seconds", "60");
  await press(page, "finish");
  await reload(page);
  await press(page, "earlier");
  await sees(page, { clock: "1 / 1", score: "4" });
  await page.selectOption("#seconds", "60");
  await press(page, "improve");
  await sees(page, { message: /^From 4 to [\d,]+\. No plan is better/ });
  await press(page, "earlier");

  const second = await openTab(page);
  await choose(second, "1 move, 4 points");
  await click(second, 0, 2);
  await sees(second, { score: "128" });
  await idle(second);
  await page.bringToFront();
  await click(page, 2, 2);
  await reload(page);
  await sees(page, { clock: "2 / 2", score: "8" });
  assert.match(String(await entries(page)), /2 moves, 8 points.*2 moves, 128 points/);

  await give(page, { "p.maze": PASSING });
  await keys(page, "ArrowRight", "Enter", "f");
  await idle(page);
  await press(page, "earlier");
  await sees(page, { clock: "1 / 1" });
});

onBothPages("the history says why another address has none, and goes there as a file", async (page, t) => {
  await give(page, { "chain.game": CHAIN, "a.plan": "PUT 1 3\nEND\n" });
  await give(page, hall("hall", 30));
  const [all, history] = [await entries(page), read(await saved(page, "save-history", "history"))];

  const other = await play(t, ["ghosts", "play"]);
  await sees(other, { "history-dialog": /history for each address/ });
  await give(other, { "h.json": history.slice(0, -9) });
  await sees(other, { message: /damaged or cut short/ });
  await give(other, { "h.json": history });
  await keys(other, "Escape");
  assert.deepEqual((await entries(other)).slice(1), all);
  await choose(other, "chain.game");
  await sees(other, { score: "124" });
});

onBothPages("work that the browser will not store is reported, and can be saved", async (page) => {
  await give(page, { "chain.game": CHAIN, "a.plan": "PUT 1 3\nEND\n" });
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = function () {
      this.transaction.abort();
    };
  });
  await click(page, 1, 0);
  await page.locator("#unstored").waitFor();
  assert.match(read(await saved(page, "save-history", "history")), /2 moves, 128 points/);
  await reload(page);
  await sees(page, { clock: "1 / 1" });
});
