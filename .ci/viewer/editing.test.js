// Editing a manifest in the viewer, and handling crates. Build navbake first.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { NAVBAKE, clickAt, onScreen, screenshot, sliceAt, waitForText, withViewer } from "./viewer.js";

const MANIFEST = `# The yard.
[agent.human]
step = 0.4 # a kerb

[[level]]
name = "yard"
source = "yard.obj"
seeds = [
    [2, 0, 2], # the gate
]
`;

function block([x0, y0, z0], [x1, y1, z1]) {
  const corners = [x0, x1].flatMap((x) => [y0, y1].flatMap((y) => [z0, z1].map((z) => `v ${x} ${y} ${z}\n`)));
  const faces = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
  return corners.join("") + faces.map((face) => `f ${face.map((corner) => corner - 8).join(" ")}\n`).join("");
}

/** A yard with a tower 6 high, a terrace 1.2 high and a canopy. */
async function project(context) {
  const folder = await mkdtemp(join(tmpdir(), "navbake-"));
  context.after(() => rm(folder, { recursive: true }));
  const blocks = [[[0, -1, 0], [20, 0, 12]], [[15, 0, 0], [20, 6, 4]], [[15, 0, 8], [20, 1.2, 12]], [[0, 3, 8], [4, 3.2, 12]]];
  await writeFile(join(folder, "yard.obj"), blocks.map(([min, max]) => block(min, max)).join(""));
  const manifest = join(folder, "navbake.toml");
  await writeFile(manifest, MANIFEST);
  return manifest;
}

const version = async () => (await import("/main.js")).scene.about.version;

/** Does something, and waits until the page shows the bake that follows. */
async function baked(page, act) {
  const before = await page.evaluate(version);
  await act();
  await page.waitForFunction(`(${version})().then((now) => now > ${before})`, { polling: 50 });
}

async function drag(page, from, to) {
  await page.mouse.move(...(await onScreen(page, from)));
  await page.mouse.down();
  await page.mouse.move(...(await onScreen(page, to)), { steps: 4 });
  await page.mouse.up();
}

async function overview(page) {
  await page.click("#top");
  await page.evaluate(async () => {
    (await import("/main.js")).camera.distance *= 1.4;
    dispatchEvent(new Event("resize"));
  });
}

async function save(page, manifest) {
  await waitForText(page, "#edit-state", "not saved");
  await baked(page, () => page.click("#save"));
  await waitForText(page, "#edit-state", "All saved");
  return readFile(manifest, "utf8");
}

/** Asserts that the numbers after some words of a manifest are near a point. */
function assertHas(text, words, point) {
  const numbers = text.slice(text.lastIndexOf(words) + words.length).match(/-?[\d.]+/g)?.map(Number) ?? [];
  assert.ok(text.includes(words) && point.every((along, axis) => Math.abs(numbers[axis] - along) < 0.3), `${words} in ${text}`);
}

test("each kind of entry is added, moved and removed, and is then in the manifest and the next bake", async (context) => {
  const manifest = await project(context);
  await withViewer(["--manifest", manifest], async (page) => {
    await overview(page);
    await page.click("#editor summary");
    const add = (tool, ...points) =>
      baked(page, async () => {
        await page.click(`#tools [value=${tool}]`);
        for (const point of points) await clickAt(page, point);
      });
    await add("portal", [13, 0, 2], [17, 6, 2]);
    await screenshot(page, "edit-portal");
    await add("seed", [2, 3.2, 10]);
    await screenshot(page, "edit-seed");
    await add("reaches", [6, 0, 2], [18.5, 6, 3]);
    await add("never-reaches", [9, 0, 2], [18, 1.2, 11]);
    await screenshot(page, "edit-expectations");
    await page.type("#edit-name", "mud");
    await page.$eval("#edit-cost", (input) => (input.value = 3));
    await add("area", [6, 0, 5], [10, 0, 9]);
    await waitForText(page, "#doors", "mud");
    await screenshot(page, "edit-area");
    await baked(page, () => page.type("#agent [name=radius]", "0.35\n"));
    await screenshot(page, "edit-agent");

    let text = await save(page, manifest);
    assert.ok(text.startsWith("# The yard.\n[agent.human]\nstep = 0.4 # a kerb\nradius = 0.35\n"), text);
    assertHas(text, "[2, 0, 2], # the gate\n    [", [2, 3.2, 10]);
    assertHas(text, 'name = "portal-1"\naction = "ladder"\nfrom', [13, 0, 2]);
    assertHas(text, "\nreaches", [18.5, 6, 3]);
    assertHas(text, "never_reaches", [18, 1.2, 11]);
    assertHas(text, 'name = "mud"\nmin', [6, -0.45, 5]);
    execFileSync(NAVBAKE, ["bake", "--manifest", manifest], { stdio: "pipe" });
    const trip = ["path", join(manifest, "../baked/yard.human.nav"), "--from=2,3.2,10", "--to=2,3.2,11", "--close=mud", "--json"];
    assert.equal(JSON.parse(execFileSync(NAVBAKE, trip)).status, "reached");

    await baked(page, () => drag(page, [2, 0.4, 2], [3, 0.4, 4]));
    await baked(page, () => drag(page, [13, 0.4, 2], [13, 0.4, 5]));
    await baked(page, () => drag(page, [8, 0.4, 7], [10, 0.4, 8]));
    await baked(page, () => drag(page, [6, 0.4, 2], [6, 0.4, 3.5]));
    await screenshot(page, "edit-moved");
    text = await save(page, manifest);
    assertHas(text, "seeds = [\n    [", [3, 0, 4]);
    assertHas(text, 'action = "ladder"\nfrom', [13, 0, 5]);
    assertHas(text, "min", [8, -0.45, 6]);
    assertHas(text, "max", [12, 0.45, 10]);
    assertHas(text.slice(0, text.indexOf("\nreaches")), "from", [6, 0, 3.5]);

    await baked(page, () => clickAt(page, [13, 0.4, 5], "right"));
    await waitForText(page, "#problems .failed", "ledge of 6");
    await screenshot(page, "edit-removed");
    await baked(page, () => page.click("#undo"));
    assert.equal(await page.$("#problems .failed"), null);
    for (let left = 5; left > 0; left -= 1) await baked(page, () => page.click("#entries div:last-child button"));
    text = await save(page, manifest);
    assert.ok(!/portal|mud|reaches/.test(text) && text.includes("# the gate"), text);
  });
});

test("a marker's advice is applied with a click, and a text editor's change is kept", async (context) => {
  const manifest = await project(context);
  await withViewer(["--manifest", manifest], async (page) => {
    await overview(page);
    for (const [goal, obstacle, button] of [[[18, 1.2, 10], "ledge of 1.2", ".label.advised"], [[18, 6, 2], "ledge of", "#apply"]]) {
      await page.click("#clear");
      await clickAt(page, [8, 0, 6]);
      await clickAt(page, goal);
      await waitForText(page, ".label.advised", obstacle);
      assert.doesNotMatch(await waitForText(page, "#advice", "Advice"), /add the seed/);
      await screenshot(page, `advice-${goal[1]}`);
      await page.click(button);
      await waitForText(page, "#answer", "Length");
    }
    await baked(page, () => writeFile(manifest, `${MANIFEST}cell = 0.2 # by hand\n`));
    const text = await save(page, manifest);
    assert.match(text, /jump_height = 1\.2\d[^]*cell = 0.2 # by hand[^]*action = "climb"/);

    await page.reload();
    await waitForText(page, "#answer", "Length");
  });
});

test("a crate is only taken where it is seen, does not jump, rests on a floor, and is marked on the start", async (context) => {
  const manifest = await project(context);
  await withViewer(["--manifest", manifest], async (page) => {
    const crateAt = () =>
      page.evaluate(async () => {
        const { crates, scene } = await import("/main.js");
        return crates.places.map((place) => place.map((along, axis) => along + scene.about.centre[axis]));
      });
    const isNear = (a, b, most) => Math.hypot(...a.map((along, axis) => along - b[axis])) < most;
    await page.click("#crate-add");
    await page.keyboard.press("Escape");
    await clickAt(page, [8, 0, 6]);
    assert.deepEqual(await crateAt(), []);

    await page.click("#crate-add");
    await clickAt(page, [17.5, 4, 4]);
    assert.ok(isNear((await crateAt())[0], [17.5, 0, 4.6], 0.3), `${await crateAt()}`);
    await page.click("#crate-clear");

    await page.click("#crate-add");
    await clickAt(page, [8, 0, 6]);
    await drag(page, [8, 1.26, 6], [8.5, 1.26, 6]);
    assert.ok(isNear((await crateAt())[0], [8.5, 0, 6], 0.15), `${await crateAt()}`);
    await page.click("#clear");
    await page.click("#crate-clear");

    await overview(page);
    await sliceAt(page, 2);
    await clickAt(page, [2, 0, 10]);
    await clickAt(page, [10, 0, 6]);
    await page.click("#crate-add");
    await clickAt(page, [2, 0, 10]);
    await waitForText(page, ".label.obstacle", "a crate is in the way");
    for (const slice of [20, -0.5]) {
      await sliceAt(page, slice);
      await clickAt(page, [2, 1.26, 10], "right");
      assert.equal((await crateAt()).length, 1, "the canopy or the slice hides it");
    }
    await sliceAt(page, 2);
    await clickAt(page, [2, 1.26, 10], "right");
    assert.deepEqual(await crateAt(), []);
  });
});
