// The viewer, used as a designer uses it. Build navbake first.

import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, clickAt, onScreen, screenshot, sliceAt, waitForText, withViewer } from "./viewer.js";

const lengthShown = async (page) => Number((await waitForText(page, "#answer", "Length")).match(/[\d.]+/)[0]);

/** The share of the canvas that has a strong colour, as sectors do and the level and background do not. */
function colouredShare() {
  dispatchEvent(new Event("resize"));
  return new Promise((done) =>
    requestAnimationFrame(() => {
      const copy = new OffscreenCanvas(100, 100).getContext("2d");
      copy.drawImage(document.getElementById("view"), 0, 0, 100, 100);
      const { data } = copy.getImageData(0, 0, 100, 100);
      done(data.filter((red, n) => n % 4 === 0 && data[n + 2] > red + 50).length / 100 ** 2);
    }),
  );
}

test("two clicks in the keep give a path, and closing the gate makes it longer", () =>
  withViewer(["--manifest", join(ROOT, "fixtures/navbake.toml")], async (page) => {
    await page.click("#top");
    assert.ok((await page.evaluate(colouredShare)) > 0.05, "the sectors are drawn");
    await sliceAt(page, 2);
    await clickAt(page, [-10, 0, -2]);
    await clickAt(page, [-10, 0, 5]);
    const open = await lengthShown(page);
    assert.ok(Math.abs(open - 7) < 0.5, `straight through the gate is 7, not ${open}`);
    await waitForText(page, ".label.hint", "walk");
    await page.click("#doors input[value=gate]");
    assert.ok((await lengthShown(page)) > open + 2);
  }));

test("names stay text, an obstacle is marked, the slice opens a roof, and a crowd outlasts a bad save", async (context) => {
  const folder = await mkdtemp(join(tmpdir(), "navbake-"));
  context.after(() => rm(folder, { recursive: true }));
  const floor = (x, y) => `v ${x} ${y} 0\nv ${x} ${y} 10\nv ${x + 10} ${y} 10\nv ${x + 10} ${y} 0\nf -4 -3 -2 -1\n`;
  const name = "<b>mat</b>";
  const text = `[agent.human]\n[[level]]\nname = "shed"\nsource = "shed.obj"\nseeds = [[2, 0, 2], [2, 4, 2]]
    [[level.area]]\nname = "${name}"\nmin = [4, -1, -1]\nmax = [6, 1, 11]\n`;
  const manifest = join(folder, "navbake.toml");
  await writeFile(join(folder, "shed.obj"), floor(0, 0) + floor(0, 4));
  await writeFile(manifest, text);

  await withViewer(["--manifest", manifest], async (page) => {
    await waitForText(page, "#doors", name);
    await page.click("#top");
    await clickAt(page, [2, 4, 5]);
    assert.match(await waitForText(page, "#ends", "From"), /, 4, /);
    await page.click("#clear");
    await sliceAt(page, 2);
    await clickAt(page, [2, 0, 5]);
    await clickAt(page, [8, 0, 5]);
    assert.match(await waitForText(page, "#ends", "To"), /, 0, .*\n.*, 0, /);
    await page.click("#doors input");
    await waitForText(page, ".label.obstacle", name);
    assert.equal(await page.$("b"), null);

    // The closed mat keeps some of the crowd from the goal.
    await page.$eval("#crowd-count", (input) => (input.value = 8));
    await page.click("#crowd-start");
    await waitForText(page, "#crowd-state", "8 moving");
    await page.click("#crowd-send");
    await waitForText(page, "#crowd-state", "blocked");

    await writeFile(manifest, text.replace("seeds", "sedes"));
    await waitForText(page, "#notice.error", "sedes");
    await writeFile(manifest, text.replace(name, "rug"));
    await waitForText(page, "#doors", "rug");
    assert.ok(Math.abs((await lengthShown(page)) - 6) < 0.2);
    await waitForText(page, "#crowd-state", "arrived");
    const drawn = () => page.evaluate(async () => (await import("/main.js")).crowd.unitsAt(performance.now()).length);
    assert.equal(await drawn(), 8);
    await page.click("#crowd-stop");
    assert.equal(await drawn(), 0);
  });
});

test("a crate that is placed, dragged and removed changes the path and holds up the crowd", async (context) => {
  const folder = await mkdtemp(join(tmpdir(), "navbake-"));
  context.after(() => rm(folder, { recursive: true }));
  const floor = (x, z, width, depth) =>
    `v ${x} 0 ${z}\nv ${x} 0 ${z + depth}\nv ${x + width} 0 ${z + depth}\nv ${x + width} 0 ${z}\nf -4 -3 -2 -1\n`;
  // A yard, and a footbridge to a landing.
  await writeFile(join(folder, "yard.obj"), floor(0, 0, 10, 10) + floor(10, 4.2, 4, 1.6) + floor(14, 3, 3, 4));
  const flags = ["--seed=2,0,2", "--jump-height=0", "--jump-distance=0", "--drop=0"];

  await withViewer([join(folder, "yard.obj"), ...flags], async (page) => {
    await page.click("#top");
    await clickAt(page, [2, 0, 5]);
    await clickAt(page, [16, 0, 5]);
    await waitForText(page, "#answer", "Length 14.0");
    await page.click("#crate-add");
    await clickAt(page, [6, 0, 5]);
    await waitForText(page, "#answer", "Length 14.2");
    await screenshot(page, "crate");

    await page.mouse.move(...(await onScreen(page, [6, 1, 5])));
    await page.mouse.down();
    await page.mouse.move(...(await onScreen(page, [12, 0, 5])), { steps: 5 });
    await page.mouse.up();
    await waitForText(page, ".label.obstacle", "a crate is in the way");
    await page.$eval("#crowd-count", (input) => (input.value = 4));
    await page.click("#crowd-send");
    await page.click("#crowd-start");
    await waitForText(page, "#crowd-state", "blocked");

    await clickAt(page, [12, 1, 5], "right");
    await waitForText(page, "#answer", "Length 14.0");
    await waitForText(page, "#crowd-state", "4 arrived");
  });
});

test("a crowd that is on its way round turns back when the gate opens or its crate goes", async (context) => {
  const folder = await mkdtemp(join(tmpdir(), "navbake-"));
  context.after(() => rm(folder, { recursive: true }));
  const floor = (x, z, width, depth) =>
    `v ${x} 0 ${z}\nv ${x} 0 ${z + depth}\nv ${x + width} 0 ${z + depth}\nv ${x + width} 0 ${z}\nf -4 -3 -2 -1\n`;
  // Two long banks, with a bridge at each end. The near one has the gate.
  const banks = floor(0, 0, 4, 40) + floor(8, 0, 4, 40) + floor(4, 1.2, 4, 1.6) + floor(4, 37, 4, 3);
  await writeFile(join(folder, "river.obj"), banks);
  const manifest = join(folder, "navbake.toml");
  await writeFile(
    manifest,
    `[agent.human]\njump_height = 0\njump_distance = 0\ndrop = 0\n[[level]]\nname = "river"\nsource = "river.obj"
    seeds = [[2, 0, 2]]\n[[level.area]]\nname = "gate"\nmin = [4.5, -1, 0]\nmax = [5, 1, 4]\n`,
  );
  const furthest = async () => {
    const units = (await import("/main.js")).crowd.unitsAt(Infinity);
    return Math.max(...units.map((unit) => unit.position[2]));
  };

  await withViewer(["--manifest", manifest], async (page) => {
    await page.click("#top");
    await page.$eval("#crowd-count", (input) => (input.value = 3));
    await page.click("#crowd-send");
    await page.click("#crowd-start");
    const send = async (from, to) => {
      await page.click("#clear");
      await clickAt(page, [from, 0, 5]);
      await clickAt(page, [to, 0, 5]);
      await waitForText(page, "#crowd-state", "moving");
    };
    await send(2, 10);
    await waitForText(page, "#crowd-state", "3 arrived");

    const tickGate = () => page.click("#doors input[value=gate]");
    const addCrate = () => page.click("#crate-add").then(() => clickAt(page, [6.5, 0, 2]));
    const removeCrate = () => clickAt(page, [6.5, 1, 2], "right");
    for (const [shut, open, from, to] of [
      [tickGate, tickGate, 10, 2],
      [addCrate, removeCrate, 2, 10],
    ]) {
      await shut();
      await send(from, to);
      await page.waitForFunction(`(${furthest})().then((z) => z > 11)`, { polling: 50 });
      await open();
      while (!(await page.$eval("#crowd-state", (state) => state.textContent)).includes("3 arrived")) {
        assert.ok((await page.evaluate(furthest)) < 30, "they have gone on to the far bridge");
      }
    }
  });
});

test("a house with no stair shows its faults, and the page keeps still and survives", async (context) => {
  const folder = await mkdtemp(join(tmpdir(), "navbake-"));
  context.after(() => rm(folder, { recursive: true }));
  const floor = (x, y, width) =>
    `v ${x} ${y} 0\nv ${x} ${y} 6\nv ${x + width} ${y} 6\nv ${x + width} ${y} 0\nf -4 -3 -2 -1\n`;
  await writeFile(join(folder, "house.obj"), floor(0, 0, 16) + floor(10, 2.2, 6) + floor(14, 20, 2));
  const manifest = join(folder, "navbake.toml");
  await writeFile(
    manifest,
    `[agent.human]\n[[level]]\nname = "house"\nsource = "house.obj"\nseeds = [[2, 0, 3]]
    [[level.area]]\nname = "gate"\nmin = [5, -1, -1]\nmax = [5.2, 1, 5.2]
    [[level.expect]]\nname = "upstairs"\nfrom = [2, 0, 3]\nreaches = [12, 2.2, 3]\n`,
  );
  const box = (page, selector) => page.$eval(selector, (element) => element.getBoundingClientRect().toJSON());

  const use = async (page) => {
    await waitForText(page, "#problems .failed", "ledge of 2.2");
    await waitForText(page, "#problems", "nearly spans");
    const doors = await box(page, "#doors");
    assert.ok((await box(page, "#problems")).top < 100 && doors.bottom < 720, "both are in sight");
    assert.ok((await page.$eval("#slice", (slider) => slider.max - slider.min)) >= 20, "the slice covers the level");

    await page.click("#top");
    await clickAt(page, [12, 2.2, 3]);
    await waitForText(page, "#answer", "The start is on ground that no seed reaches");
    assert.match(await waitForText(page, "#advice", "add the seed"), /\[1[12][\d.]*, 2\.2, /);
    await clickAt(page, [9.6, 0, 3]);
    await waitForText(page, "#answer", "No path. The start");
    await page.click("#swap");
    await waitForText(page, "#answer", "No path. The goal");
    await waitForText(page, ".label.obstacle", "ledge of 2.2");
    assert.equal(await page.$eval("#doors", (list) => list.offsetTop), Math.round(doors.top), "a long answer moves no door");
    await page.evaluate(async () => {
      (await import("/main.js")).camera.distance *= 6;
      dispatchEvent(new Event("resize"));
      await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    });
    const [a, b, c] = await Promise.all([".obstacle", ".start", ".goal"].map((look) => box(page, `.label${look}`)));
    const apart = (p, q) => p.right <= q.left || q.right <= p.left || p.bottom <= q.top || q.bottom <= p.top;
    assert.ok(apart(a, b) && apart(a, c) && apart(b, c), "no marker covers a flag");
    await page.click("#top");
    await screenshot(page, "upstairs");

    await page.click("#clear");
    await page.click("#problems button:not(.failed)");
    await page.waitForFunction(async () => {
      const { camera, scene } = await import("/main.js");
      const [x, , z] = camera.target.map((coordinate, axis) => coordinate + scene.about.centre[axis]);
      return Math.abs(x - 5.1) < 0.2 && Math.abs(z - 5.45) < 0.2;
    });
    await screenshot(page, "leak");

    await page.$eval("#crowd-count", (input) => (input.value = 5));
    await page.click("#crowd-start");
    await waitForText(page, "#crowd-state", "5 moving");
    await page.$eval("#crowd-count", (input) => (input.value = 9000));
    await page.click("#crowd-start");
    await waitForText(page, "#crowd-state", "Not started");
    const first = await page.evaluate(async () => (await import("/main.js")).crowd.unitsAt(Infinity)[0].position);
    const hasMoved = async (first) => `${(await import("/main.js")).crowd.unitsAt(Infinity)[0].position}` !== `${first}`;
    await page.waitForFunction(hasMoved, { polling: 50 }, first);
    await page.click("#crowd-stop");

    await page.evaluate(async () => {
      const canvas = document.getElementById("view");
      const control = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
      const event = (name) => new Promise((done) => canvas.addEventListener(name, () => setTimeout(done)));
      await Promise.all([event("webglcontextlost"), control.loseContext()]);
      await Promise.all([event("webglcontextrestored"), control.restoreContext()]);
    });
    assert.ok((await page.evaluate(colouredShare)) > 0.05, "the sectors are drawn again");
  };
  await withViewer(["--manifest", manifest], use, /400 \(Bad Request\)|CONTEXT_LOST_WEBGL/);
});
