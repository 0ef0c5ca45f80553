import assert from "node:assert/strict";
import test from "node:test";
import {
  COLOURS,
  entries,
  file,
  give,
  idle,
  keys,
  onBothPages,
  painted,
  press,
  read,
  reload,
  run,
  saved,
  sees,
  view,
} from "./support.js";

const FILES = {
  "a.agents": "2\n0\n11\n",
  "a.map": "type octile\nheight 3\nwidth 4\nmap\n....\n.>..\n....\n",
  "a.json": JSON.stringify({ mapFile: "a.map", agentFile: "a.agents", teamSize: 2, taskFile: "./a.tasks" }),
  "a.tasks": "5\n1\n3\n5\n8\n10\n",
};
for (const entry of Object.entries(FILES)) file(...entry);

test("a result is replayed with headings, current goals and its fault", async (t) => {
  const result = {
    actionModel: "MAPF_T",
    start: [
      [0, 0, "E"],
      [2, 3, "E"],
    ],
    actualPaths: ["F,R,W", "W,W,F"],
  };
  const page = await view(t, [
    "lifelong",
    "view",
    "a.json",
    "--plan",
    file("r.json", JSON.stringify(result)),
  ]);
  await sees(page, {
    message: /^Illegal plan: step 3: agent B drives off/,
    reached: "1",
    throughput: "0.50",
  });
  assert.ok(await painted(page, "actors", [1, 1], COLOURS.a));
  await keys(page, "Home");
  assert.ok(!(await painted(page, "actors", [1, 1], COLOURS.a)));
  await keys(page, "ArrowRight", "/", "a", "Enter");
  await sees(page, {
    message: "Agent A stands on [0, 1]; its goal is [1, 1]. It faces east, and has reached 1 goal.",
  });
});

onBothPages(
  "a problem's files come one by one, and it plays as it is planned, stops and goes on",
  async (page) => {
    await page.locator("#more").evaluate((steps) => (steps.value = 100_000));
    for (const name of ["a.agents", "a.map", "a.json"]) await give(page, { [name]: FILES[name] });
    await sees(page, { message: "Now open the files that a.json names: ./a.tasks." });
    await page.setInputFiles("#chooser", {
      name: "a.tasks",
      mimeType: "text/plain",
      buffer: Buffer.from(FILES["a.tasks"]),
    });
    await sees(page, { progress: /^Planned/, reached: /^[1-9]/ });
    await press(page, "stop");
    await reload(page);
    await page.fill("#more", "5");
    const steps = Number((await page.textContent("#clock")).split("/")[1].replace(",", ""));
    await press(page, "run");
    await keys(page, "End");
    await idle(page);
    const result = await saved(page, "save-plan");
    const goals = Number(run("lifelong", "check", "a.json", "--plan", result)).toLocaleString("en");
    await sees(page, { message: `${goals} goals in ${(steps + 5).toLocaleString("en")} steps.` });
    await give(page, { [result]: read(result) });
    assert.equal((await entries(page)).filter((entry) => entry.includes("robots")).length, 1);
  },
);
