// Runs each example by its task, as a user does.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { execPath } from "node:process";
import { test } from "node:test";
import { promisify } from "node:util";

async function task(...args) {
  const options = { cwd: new URL("..", import.meta.url), timeout: 120_000 };
  return (await promisify(execFile)(execPath, ["task", "-q", ...args], options)).stdout;
}
const numberAfter = (label, text) => Number(text.match(`${label}([\\d.]+)`)[1]);

test("the UDP client catches up through loss, within a budget that binds", async () => {
  const output = await task("example:udp");
  const largest = numberAfter("Largest snapshot: ", output);
  assert.ok(largest > 1000 && largest <= 1100, output);
  assert.ok(numberAfter("Snapshots: \\d+ sent, ", output) > 0);
  assert.match(output, /has all 1000 drones/);
});

test("a late Colyseus client sees another walk and leave", async () => {
  const lines = (await task("example:colyseus")).trim().split("\n");
  assert.deepEqual(lines.slice(0, 2).sort(), ["walker is here", "watcher is here"]);
  const steps = ["0.45, 0.22", "0.89, 0.45", "1.34, 0.67", "1.79, 0.89", "2, 1"];
  assert.deepEqual(lines.slice(2), [...steps.map((step) => `walker is at ${step}`), "walker has left"]);
});

test("the avatar receiver reads both versions and skips what it must", async () => {
  assert.deepEqual((await task("example:avatar")).match(/(?<=^ {2}).+/gm), [
    "52 bones at height 0.95, blink 1.00, smile 0.60, jawOpen 0.00, hideBody 0.00",
    "52 bones at height 0.95, blink 0.00, smile 0.00, jawOpen 0.00, hideBody 0.00",
    "52 bones at height 0.95, blink 1.00, smile 0.60, jawOpen 0.40, hideBody 0.00",
    "skipped: failed-check",
    "skipped: missing-target",
    "skipped: unknown-version",
    "skipped: too-short",
  ]);
});

test("the pipeline's trained model beats the default, within the stated error", async () => {
  const output = await task("example:pipeline");
  assert.ok(numberAfter("Trained model: ", output) < numberAfter("Default model: ", output), output);
  assert.ok(numberAfter("Largest error: ", output) <= 0.025);
});

test("the playground explains a bad option", async () => {
  await assert.rejects(task("playground", "--port", "many"), { code: 1, stderr: /Cannot start the playground/ });
});
