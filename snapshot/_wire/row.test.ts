import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { below, pick, seeded } from "../../delta/_testing/random.ts";
import { Decoder } from "../_entropy/decoder.ts";
import { Encoder } from "../_entropy/encoder.ts";
import { History } from "../_model/history.ts";
import { Schema } from "../_model/schema.ts";
import { rowValue, zeroOf } from "../_model/value.ts";
import { readRow, writeRow } from "./row.ts";

const EXACT = 0, HELD = 1;

/** Sends rows of one type. Each call checks that the row is read back, and gives its symbols. */
function linkOf(type) {
  const { layouts: [layout], statistics } = new Schema(type), history = new History(zeroOf(layout));
  const encoder = new Encoder(), decoder = new Decoder();
  let seq = 0;
  function send(codes, packets = 1, hasRested = false) {
    const heldUntil = hasRested ? seq + packets - 1 : seq, offset = history.contextAfter(heldUntil);
    seq += packets;
    encoder.start(statistics, 0, Infinity);
    writeRow(encoder, layout, codes, history, offset, seq);
    decoder.start(statistics, encoder.finish(), 0);
    assert.deepEqual(readRow(decoder, layout, history, offset, seq), codes);
    decoder.finish();
    history.follow(history, rowValue(layout, codes), undefined, seq, heldUntil);
    return [...decoder.symbols.subarray(0, decoder.symbolCount)].map((sample) => sample & 31);
  }
  return { layout, send };
}

function lastSymbols(type, rows) {
  const { send } = linkOf(type);
  return rows.map((codes) => send(codes)).at(-1);
}

test("a steady change is predicted exactly, also across lost packets", () => {
  const { send } = linkOf(t.int());
  send([10]);
  assert.deepEqual([send([20]), send([50], 3), send([60])], [[EXACT], [EXACT], [EXACT]]);
  assert.deepEqual(send([60]), [HELD]);
});

test("an angle is predicted through its wrap, and a decimal through a change of digits", () => {
  assert.deepEqual(lastSymbols(t.angle({ turn: 360, step: 1 }), [[345], [355], [5]]), [EXACT]);
  assert.equal(lastSymbols(t.float64(), [[2, 125], [1, 15], [2, 175]])[1], EXACT);
});

test("a large change is expected again, but not a change of an enum", () => {
  assert.deepEqual(lastSymbols(t.int(), [[2 ** 24], [2 ** 25]]), [EXACT]);
  assert.deepEqual(lastSymbols(t.enum(["a", "b", "c"]), [[1], [1]]), [EXACT]);
});

test("thirty still lanes take one symbol", () => {
  const zeros = new Array(60).fill(0);
  assert.deepEqual(lastSymbols(t.tuple(zeros.map(() => t.int())), [zeros, zeros]), [0, 0]);
});

test("any codes within their lanes are read back, after any past", () => {
  const angles = [2, 9, 30, 32].map((bits) => t.angle({ bits }));
  const kinds = [t.int(), t.bool(), t.float32(), t.float64(), t.quaternion({ bits: 10 }), ...angles];
  const steps = [0, 1, 4096, 4097, 2 ** 19, 2 ** 31, 2 ** 32, 2 ** 52];
  for (let seed = 0; seed < 60; seed++) {
    const random = seeded(seed),
      { layout, send } = linkOf(t.tuple(Array.from({ length: 9 }, () => pick(random, kinds))));
    let codes = layout.zeros;
    for (let i = 0; i < 60; i++) {
      codes = codes.map((code, lane) => {
        if (random() < 0.5) return code;
        const next = random() < 0.1 ? 0 : code + pick(random, [1, -1]) * (pick(random, steps) + below(random, 2));
        return Math.min(Math.max(next, layout.bounds[lane * 2]), layout.bounds[lane * 2 + 1]) + 0;
      });
      send(codes, pick(random, [1, 1, 2, 40]), random() < 0.2);
    }
  }
});
