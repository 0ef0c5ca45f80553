// What must be in sight, and within a finger's reach, on a phone and on a small laptop.
import assert from "node:assert/strict";
import test from "node:test";
import { assertFitsWidth, CHAIN, file, geometry, give, hall, PHONE, play, press, sees } from "./support.js";

async function assertInSight(page, ...ids) {
  for (const id of ids) {
    const isOnTop = await page.locator(`#${id}`).evaluate((element) => {
      const { left, width, top, bottom } = element.getBoundingClientRect();
      return [top + 2, bottom - 2].every((y) =>
        element.contains(document.elementFromPoint(left + width / 2, y)),
      );
    });
    assert.ok(isOnTop, `${id} is out of sight`);
  }
}

test("a phone shows the board with its controls, whose targets fit a finger, and a laptop the files' too", async (t) => {
  const page = await play(t, ["town", "play"], PHONE);
  for (const [kind, ...ids] of [
    ["town", "score", "undo", "hint"],
    ["ghosts", "steps", "undo", "hint"],
    ["crowd", "play"],
  ]) {
    await press(page, "start", `new-${kind}`);
    await assertFitsWidth(page);
    await assertInSight(page, "stage", "message", ...ids);
    for (const target of await page.locator("button:visible, select:visible, input:visible").all()) {
      const { width, height } = await target.boundingBox();
      assert.ok(Math.min(width, height) >= 44, await target.evaluate((element) => element.id));
    }
  }
  await press(page, "start", "new-town");
  await page.setViewportSize({ width: 750, height: 340 });
  assert.ok((await geometry(page)).cell >= 48);
  await assertInSight(page, "stage", "undo", "message");
  await page.setViewportSize({ width: 1280, height: 600 });
  await assertInSight(page, "open", "save", "help", "history");
});

test("on a phone an answer is in sight from the foot of the page, and the delays do not overprint", async (t) => {
  const page = await play(t, ["town", "play"], PHONE);
  await give(page, hall("hall", 160, 17));
  await press(page, "solve");
  await page.fill("#finder", "999");
  await page.tap("#find");
  await sees(page, { message: /no agent 999/ });
  await assertInSight(page, "message");
  const overflows = await page
    .locator("#lags button")
    .evaluateAll((all) => all.map((own) => own.scrollWidth > own.clientWidth));
  assert.deepEqual(overflows, Array(6).fill(false));
});

test("a finger that scrolls over the chart leaves the game where it is, and a tap moves it", async (t) => {
  const plan = file("a.plan", "PUT 1 3\nPUT 2 1\nPUT 3 1\nEND\n");
  const page = await play(t, ["town", "play", file("a.game", CHAIN), "--plan", plan], PHONE);
  await page.locator("#chart").evaluate((chart) => chart.scrollIntoView({ block: "center" }));
  const [{ x, y }, session] = [
    await page.locator("#chart").boundingBox(),
    await page.context().newCDPSession(page),
  ];
  for (const [type, ...downs] of [["touchStart", 40], ["touchMove", 70], ["touchMove", 120], ["touchEnd"]]) {
    await session.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: downs.map((down) => ({ x: x + 40, y: y + down })),
    });
  }
  await sees(page, { clock: "3 / 3" });
  await page.tap("#chart", { position: { x: 40, y: 40 } });
  await sees(page, { clock: "0 / 3" });
});
