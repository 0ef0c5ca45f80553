import assert from "node:assert/strict";
import test from "node:test";
import {
  assertFitsWidth,
  click,
  COLOURS,
  drag,
  file,
  idle,
  keys,
  painted,
  PASSING,
  PHONE,
  play,
  press,
  reload,
  run,
  saved,
  sees,
} from "./support.js";

const maze = file("passing.maze", PASSING);

test("routes by click and key bring the ghosts home, and the saved plan checks", async (t) => {
  const page = await play(t, ["ghosts", "play", maze]);
  await sees(page, { optimum: "7", needed: "7", gap: "none lost" });
  await click(page, 2, 4);
  await click(page, 1, 6);
  await click(page, 1, 7);
  await keys(page, "ArrowUp");
  await sees(page, { "route-0": "A 7", message: "There is no way there." });
  await keys(page, "Space", "ArrowLeft", "ArrowRight", "Backspace");
  await click(page, 1, 2);
  await sees(page, { "route-1": "B 6" });

  await reload(page);
  await keys(page, "Enter");
  await sees(page, { steps: "7", message: "All home after 7 steps.", needed: "0", gap: "none lost" });
  assert.equal(
    run("ghosts", "check", await saved(page, "save-puzzle"), "--plan", await saved(page, "save-plan")),
    "7\n",
  );
});

test("ghosts stop before a collision, and the steps lost are counted", async (t) => {
  const page = await play(t, ["ghosts", "play", maze], PHONE);
  await assertFitsWidth(page);
  for (const id of ["wait", "once"]) await page.tap(`#${id}`);
  await sees(page, { steps: "1", needed: "7", gap: "1 step lost" });
  for (const id of ["right", "right", "right", "ghost-1", "left", "left", "left", "go"])
    await page.tap(`#${id}`);
  await sees(page, { steps: "3", message: /^Step 4: agents A and B both stand on \[1, 4\]/ });
  assert.ok(await painted(page, "actors", [1, 4], COLOURS.fault));

  await page.tap("#undo");
  await reload(page);
  await sees(page, { clock: "2 / 3" });
  await page.tap("#redo");
  await sees(page, { clock: "3 / 3" });
});

test("a hint loses no step, and the solver finishes a generated maze at its optimum", async (t) => {
  const page = await play(t, ["ghosts", "play", "--seed", "5"]);
  await sees(page, { optimum: /^\d+$/ });
  const optimum = await page.textContent("#optimum");
  await keys(page, "h", "Enter");
  await sees(page, { steps: "1", needed: String(optimum - 1) });
  await keys(page, "f");
  await sees(page, { message: `All home after ${optimum} steps.` });
});

test("a maze is drawn, and the draft outlasts a reload", async (t) => {
  const page = await play(t, ["ghosts", "play", maze]);
  await page.click("#edit");
  await idle(page);
  await drag(page, [2, 1], [2, 7]);
  await drag(page, [1, 1], [2, 3]);
  await click(page, 1, 4);
  await page.click("#remove-ghost");
  await page.fill("#rows", "3");
  await page.locator("#rows").blur();
  await reload(page);
  assert.equal(await page.inputValue("#text"), "9 3 1\n#########\n#   # A #\n#  a    #\n0 0 0\n");
  await page.click("#done");
  await sees(page, { optimum: "4" });
});

test("a pasted maze is read by the server, whose refusal stays text", async (t) => {
  const page = await play(t, ["ghosts", "play", maze]);
  await page.click("#edit");
  await idle(page);
  await page.fill("#text", "4 1 1\na<bA");
  await page.click("#done");
  await reload(page);
  await sees(page, { message: /^Line 2, column 2/ });
  assert.equal(await page.inputValue("#text"), "4 1 1\na<bA");

  await page.fill("#text", "4 1 2\nabBA");
  await page.click("#done");
  await sees(page, { optimum: "no way", unsolvable: /^The ghosts cannot all get home: \w/ });
  await press(page, "hint");
  await sees(page, { message: /^The ghosts cannot all get home: \w/ });
});
