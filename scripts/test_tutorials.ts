// Takes the programs of the README and the tutorial from their pages, and plays each in two tabs of Chromium.
/// <reference lib="dom" />
import { readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { freePort, startProgram } from "../examples/_programs.ts";
import { launchChromium } from "./_browser.ts";
import { scratchFolder } from "./_tools.ts";
import { deno, ROOT } from "./_workspace.ts";

/** A block of code whose first line names its file. */
const FILE = /^```js ignore\n\/\/ (\w+\.mjs)\n(.*?)^```/gms;
const CONFIG = `--config=${join(ROOT, "deno.json")}`;

await using browser = await launchChromium();

async function check(doc: string, play: (first: Page, second: Page) => Promise<unknown>): Promise<void> {
  const text = readFileSync(join(ROOT, doc), "utf8"), folder = scratchFolder(), port = freePort();
  for (const [, name, code] of text.matchAll(FILE)) {
    writeFileSync(join(folder, name), code.replaceAll("8080", `${port}`));
  }
  writeFileSync(join(folder, "index.html"), text.match(/^echo '(.*)' > index.html$/m)![1]);
  deno(["bundle", CONFIG, "--platform=browser", "--format=iife", "--output=bundle.js", "client.mjs"], folder);

  await using _server = startProgram(Deno.execPath(), ["run", "-A", CONFIG, "server.mjs"], folder);
  await untilListening(port);
  const pages = [await browser.newPage(), await browser.newPage()];
  for (const page of pages) {
    page.on("pageerror", (error) => Promise.reject(error));
    await page.goto(pathToFileURL(join(folder, "index.html")).href);
  }
  await play(pages[0], pages[1]);
  console.log(`ok ${doc}`);
}

async function untilListening(port: number, tries = 600): Promise<void> {
  const socket = connect(port, "127.0.0.1");
  try {
    await once(socket, "connect");
    socket.destroy();
  } catch (error) {
    if (!tries) throw error;
    await sleep(100);
    await untilListening(port, tries - 1);
  }
}

/** Waits until the canvas has this colour at a point. */
function untilDrawn(page: Page, x: number, y: number, colour: string): Promise<unknown> {
  return page.waitForFunction(({ x, y, colour }) => {
    return document.querySelector("canvas")!.getContext("2d")!.getImageData(x, y, 1, 1).data.slice(0, 3).join() ===
      colour;
  }, { x, y, colour });
}

await check("README.md", async (first, second) => {
  await first.mouse.move(120, 34);
  await second.waitForFunction(() => document.body.textContent!.includes('{"x":120,"y":34}'));
  await first.close();
  await second.waitForFunction(() => document.body.textContent === "[]");
});

await check("docs/tutorial.md", async (first, second) => {
  await untilDrawn(second, 250, 250, "255,215,0");
  await first.hover("canvas", { position: { x: 250, y: 250 } });
  await second.waitForFunction(() => /^Player \d has \d/.test(document.title));
  await untilDrawn(first, 250, 250, "0,255,0");
  await untilDrawn(second, 250, 250, "255,0,0");
});
