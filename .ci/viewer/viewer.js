// Runs `navbake view`, and opens its page in headless Chromium.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const NAVBAKE = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/navbake");
const CHROMIUM = process.env.CHROMIUM ?? "/usr/bin/chromium";
// CI has no graphics card, and often runs as root, where Chromium's sandbox will not start.
const FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--no-sandbox"];
const PATIENCE_MILLISECONDS = 120_000;

/**
 * Calls `use` with the page, once it shows a bake. Fails if the page asks anything of another host, or logs an error
 * that does not match `expected`.
 */
export async function withViewer(flags, use, expected) {
  const server = spawn(NAVBAKE, ["view", ...flags], { stdio: ["ignore", "pipe", "inherit"] });
  let browser;
  try {
    const lines = createInterface(server.stdout);
    const [address] = await Promise.race([once(lines, "line"), once(server, "close")]);
    if (typeof address !== "string") throw new Error("navbake view ended at once");
    browser = await puppeteer.launch({ executablePath: CHROMIUM, args: FLAGS });
    const page = await browser.newPage();
    const faults = [];
    page.setDefaultTimeout(PATIENCE_MILLISECONDS);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (entry) => {
      const line = `${entry.type()} ${entry.text()}`;
      if (/^error|WebGL:/.test(line) && !expected?.test(line)) faults.push(line);
    });
    page.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
    await page.setViewport({ width: 1280, height: 720 });
    await page.goto(address);
    if (faults.length === 0) await waitForText(page, "#counts", "sectors").then(() => use(page));
    if (faults.length > 0) throw new Error(faults.join("\n"));
  } finally {
    server.kill();
    await browser?.close();
  }
}

/** The whole text of an element, once it holds `words`. */
export async function waitForText(page, selector, words) {
  const look = (selector, words) => {
    const text = document.querySelector(selector)?.textContent;
    return text?.includes(words) && text;
  };
  return (await page.waitForFunction(look, { polling: 50 }, selector, words)).jsonValue();
}

/** Saves a picture of the page, if `SCREENSHOTS` names a folder. */
export async function screenshot(page, name) {
  if (!process.env.SCREENSHOTS) return;
  await page.$eval("aside", (panel) => panel.scrollTo(0, 0));
  await page.screenshot({ path: resolve(process.env.SCREENSHOTS, `${name}.png`) });
}

/** Where a point of a Y-up game is on the screen. */
export function onScreen(page, point) {
  return page.evaluate(async (point) => {
    const { camera, scene } = await import("/main.js");
    const at = camera.project(point.map((coordinate, axis) => coordinate - scene.about.centre[axis]));
    const { left, top } = camera.canvas.getBoundingClientRect();
    return [left + at.x, top + at.y];
  }, point);
}

export async function clickAt(page, point, button = "left") {
  await page.mouse.click(...(await onScreen(page, point)), { button });
}

/** Moves the slice to a height in a Y-up game. */
export function sliceAt(page, height) {
  return page.evaluate(async (height) => {
    const { scene } = await import("/main.js");
    const slider = document.getElementById("slice");
    slider.value = height - scene.about.centre[1];
    slider.dispatchEvent(new Event("input"));
  }, height);
}
