import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { loadTrace } from "./load.ts";

const TRACE = {
  name: "café",
  hz: 30,
  fields: { x: { type: "float", precision: 0.01 }, turn: { type: "quat", precision: 0.001 } },
  frames: [[{ id: 1, x: 0.5, turn: [0, 0, 0, 1] }], []],
};
const TEXT = JSON.stringify(TRACE);

function load(content) {
  const folder = mkdtempSync(join(tmpdir(), "tickpack-"));
  try {
    writeFileSync(join(folder, "trace"), content);
    return loadTrace(join(folder, "trace"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

test("loadTrace() reads JSON, gzipped or not, with or without a byte order mark", () => {
  for (const content of [TEXT, gzipSync(TEXT), `\ufeff${TEXT}\r\n`]) assert.deepEqual(load(content), TRACE);
});

test("loadTrace() names a file that it cannot read", () => {
  assert.throws(() => loadTrace("no-such-trace.json"), /Cannot read no-such-trace.json: ENOENT/);
  for (const content of ["", TEXT.slice(0, -1), gzipSync(TEXT).subarray(0, 40), Uint8Array.of(0xff, 0xfe)]) {
    assert.throws(() => load(content), /Cannot read .*trace: .*\nA trace is UTF-8 JSON/);
  }
});

test("loadTrace() names the path and the value of what is wrong", () => {
  const [[entity]] = TRACE.frames;
  const cases = [
    [{ hz: "30" }, 'hz is "30", but must be a number above 0'],
    [{ fields: { x: { type: "constructor" } } }, 'fields.x.type is "constructor", but must be one of float'],
    [{ fields: { x: { type: "float" } } }, "fields.x.precision is missing"],
    [{ frames: [] }, "frames is [], but must be a list of at least one frame"],
    [{ frames: [[null]] }, "frames[0][0] is null"],
    [{ frames: [[entity, entity]] }, "frames[0][1].id is 1, but must be a whole number, unique in its frame"],
    [{ frames: [[], [{ ...entity, x: null }]] }, "frames[1][0].x is null, but must be a number"],
    [{ frames: [[{ ...entity, turn: [0, 0, 0, 0] }]] }, "frames[0][0].turn is [0,0,0,0]"],
  ];
  for (const [change, text] of cases) {
    assert.throws(() => load(JSON.stringify({ ...TRACE, ...change })), ({ message }) => message.includes(text), text);
  }
});
