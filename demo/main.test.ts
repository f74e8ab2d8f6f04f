import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const CONFIG = fileURLToPath(new URL("../deno.json", import.meta.url));

/** Runs the demo from another folder, which holds `trace` as trace.json. */
function demo(args, trace = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "tickpack-"));
  try {
    writeFileSync(join(cwd, "trace.json"), JSON.stringify(trace));
    const env = { ...process.env, INIT_CWD: cwd };
    return spawnSync(process.execPath, ["task", "-q", "--config", CONFIG, "demo", ...args], { env, encoding: "utf8" });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const bytesOf = (stage, output) => Number(output.match(new RegExp(`^\\| ${stage}[^|]*\\| +([\\d.]+)`, "m"))[1]);

test("the demo shows each stage smaller than the one before", () => {
  const { status, stdout, stderr } = demo([]);
  assert.equal(status, 0, stderr);
  const sizes = ["JSON", "raw floats", "quantized", "delta", "snapshot, ordered"].map((name) => bytesOf(name, stdout));
  assert.deepEqual(sizes, sizes.toSorted((a, b) => b - a));
  assert.match(stdout, /Where the bits[^]*rotation/);
});

test("the demo plays a file, from the folder where the command was typed", () => {
  const trace = { hz: 10, fields: { x: { type: "float", precision: 0.1 } }, frames: [[{ id: 1, x: 0.25, extra: 1 }]] };
  const { status, stdout, stderr } = demo(["trace.json"], trace);
  assert.equal(status, 0, stderr);
  assert.equal(bytesOf("JSON", stdout), '[{"id":1,"x":0.25}]'.length);
  assert.equal(bytesOf("raw floats", stdout), 8);
});

test("the demo explains a bad file without a stack trace", () => {
  const { status, stderr } = demo(["trace.json"]);
  assert.equal(status, 1);
  assert.match(stderr, /Cannot read trace.json: hz is missing/);
  assert.doesNotMatch(stderr, /\n\s+at /);
});
