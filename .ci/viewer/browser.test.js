// The viewer, used as a designer uses it. Build navbake first.

import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, clickAt, onScreen, sliceAt, waitForText, withViewer } from "./viewer.js";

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
    if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });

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
