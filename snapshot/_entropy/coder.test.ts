import assert from "node:assert/strict";
import { test } from "node:test";
import { below, pick, seeded } from "../../delta/_testing/random.ts";
import { priorsOf } from "../_model/contexts.ts";
import { Decoder } from "./decoder.ts";
import { Encoder, OVERFLOW } from "./encoder.ts";
import { Statistics } from "./statistics.ts";

const fresh = () => new Statistics(priorsOf(4, 1));
const isMalformed = (reason) => reason === "malformed";

function encode(write, statistics = fresh(), limit = Infinity) {
  const encoder = new Encoder();
  encoder.start(statistics, 0, limit);
  write(encoder);
  return encoder.finish().slice();
}

function decoderOf(bytes, statistics = fresh()) {
  const decoder = new Decoder();
  decoder.start(statistics, bytes, 0);
  return decoder;
}

/** Calls of the coder, each as its method, its context or number of bits, and its value. */
function randomCalls(random, most = 700) {
  const size = () => Math.floor(random() * 2 ** below(random, 54));
  return Array.from({ length: below(random, most) }, () => {
    const context = below(random, 12), width = below(random, 17);
    return pick(random, [
      ["symbol", context, random() < 0.8 ? 0 : below(random, 31)],
      ["bits", width, below(random, 1 << width)],
      ["count", context, size()],
      ["integer", context, pick(random, [size(), 0 - size(), Number.MAX_SAFE_INTEGER])],
      ["blob", context, Uint8Array.from({ length: below(random, 4) }, () => below(random, 256))],
    ]);
  });
}

function writeCalls(encoder, calls) {
  for (const [method, argument, value] of calls) {
    if (method === "bits") encoder.bits(value, argument);
    else encoder[method](argument, value);
    encoder.checkpoint();
  }
}

test("the decoder reads what the encoder wrote, whether or not they learn inside", () => {
  for (let seed = 0; seed < 60; seed++) {
    const calls = randomCalls(seeded(seed)), statistics = fresh(), learns = seed % 2;
    const bytes = encode((encoder) => (learns && encoder.learnInside(), writeCalls(encoder, calls)), statistics);
    const decoder = decoderOf(bytes, statistics);
    if (learns) decoder.learnInside();
    for (const [method, argument, value] of calls) {
      assert.deepEqual(decoder[method](argument), value);
      decoder.checkpoint();
    }
    decoder.finish();
    assert.equal(statistics.learned, 0);
  }
});

test("a decoder reads the same whatever other decoders have guessed", () => {
  const streams = [3, 29].map((favourite) => {
    const statistics = fresh(), random = seeded(favourite);
    statistics.learn({ symbols: new Int32Array(300).fill(favourite), count: 300 });
    const symbols = Array.from({ length: 200 }, () => random() < 0.5 ? favourite : below(random, 31));
    const bytes = encode((encoder) => symbols.forEach((symbol) => encoder.symbol(0, symbol)), statistics);
    return { symbols, decoder: decoderOf(bytes, statistics) };
  });
  for (let i = 0; i < 200; i++) for (const { symbols, decoder } of streams) assert.equal(decoder.symbol(0), symbols[i]);
});

test("size() is the length of the packet, or one more", () => {
  for (let seed = 0; seed < 40; seed++) {
    let size;
    const { length } = encode((encoder) => (writeCalls(encoder, randomCalls(seeded(seed))), size = encoder.size()));
    assert.ok(size === length || size === length + 1);
  }
});

test("rewind() leaves no trace of what followed the mark", () => {
  for (let seed = 0; seed < 20; seed++) {
    const random = seeded(seed), [first, undone, last] = [0, 1, 2].map(() => randomCalls(random));
    const bytes = encode((encoder) => {
      writeCalls(encoder, first);
      const mark = encoder.mark();
      writeCalls(encoder, undone);
      encoder.size();
      encoder.rewind(mark);
      writeCalls(encoder, last);
    });
    assert.deepEqual(bytes, encode((encoder) => writeCalls(encoder, [...first, ...last])));
  }
});

test("raw bits fill a packet from its back, lowest first", () => {
  assert.deepEqual(encode((encoder) => encoder.bits(0x1234, 16)), Uint8Array.of(0x12, 0x34));
});

test("a packet ends with a byte of its own only if the raw bits leave the range, and is never empty", () => {
  const lengthWith = (bits) => encode((encoder) => (encoder.symbol(0, 0), encoder.bits(bits, 8))).length;
  assert.deepEqual([lengthWith(0), lengthWith(255), encode(() => {}).length], [1, 2, 1]);
});

test("each short packet is read back, however its range and its raw bits meet", () => {
  for (let seed = 0; seed < 3000; seed++) {
    const random = seeded(seed),
      calls = randomCalls(random, 5),
      decoder = decoderOf(encode((e) => writeCalls(e, calls)));
    for (const [method, argument, value] of calls) assert.deepEqual(decoder[method](argument), value);
    decoder.finish();
  }
});

test("a packet has as many bits as it weighs", () => {
  const decoder = decoderOf(encode((encoder) => encoder.weight = 80));
  decoder.weigh(80);
  decoder.finish();
  assert.throws(() => decoder.weigh(1), isMalformed);
});

test("the decoder refuses bytes that are left over, and a blob that is longer than its packet", () => {
  assert.throws(() => decoderOf(new Uint8Array(3)).finish(), isMalformed);
  assert.throws(() => decoderOf(encode((encoder) => encoder.count(0, 2 ** 40))).blob(0), isMalformed);
});

test("the decoder reads zeros past the end of a packet, whatever packets came before", () => {
  const overrun = (decoder) => Array.from({ length: 400 }, () => decoder.symbol(0)), short = Uint8Array.of(200, 7);
  const decoder = decoderOf(new Uint8Array(500).fill(77));
  decoder.start(fresh(), new Uint8Array(40).fill(99), 0);
  decoder.start(fresh(), short, 0);
  assert.deepEqual(overrun(decoder), overrun(decoderOf(short)));
  assert.ok(decoder.at > 50);
});

test("the encoder gives up past its limit", () => {
  assert.throws(() => encode((encoder) => encoder.bits(0, 16), fresh(), 1), (reason) => reason === OVERFLOW);
});
