// deno task fuzz [INPUTS] [FIRST_SEED]
// Feeds random, truncated and mutated bytes to the decoders of random types, under a memory cap. Each seed is one type.
import process from "node:process";
import { BitReader, DecodeError } from "@tickpack/bitstream";
import * as t from "@tickpack/delta";
import * as huffman from "@tickpack/huffman";
import { definePacket } from "@tickpack/packet";
import { damage } from "../delta/_testing/fuzz.ts";
import { below, type Random, randomType, seeded } from "../delta/_testing/random.ts";
import { bytesOf, hex, packed } from "../delta/_testing/trip.ts";

const HEAP_MEGABYTES = 128;
/** Typed arrays live outside the heap, so the whole process is watched as well. */
const PROCESS_MEGABYTES = 512;
const INPUTS_PER_TARGET = 25;

interface Target {
  name: string;
  valid: Uint8Array;
  /** Returns whether the bytes were accepted. It may throw `DecodeError` unless it is `quiet`. */
  decode(bytes: Uint8Array): boolean;
  quiet?: boolean;
}

function targetsOf(random: Random): Target[] {
  const { type, value, edit } = randomType(random);
  const old = type.snap(value(random)), next = edit(old, random), copy = type.snap(old);
  const packet = definePacket({ versions: { 1: type }, checksum: random() < 0.1 });
  const model = huffman.trainModel(Array.from({ length: 20 }, () => below(random, 2 ** below(random, 33))));

  /** What was accepted must be good as the next baseline, and the old one must be as it was. */
  function check(result: unknown): boolean {
    if (!type.equals(type.snap(result), result)) throw new Error("The value does not survive a round trip");
    if (!type.equals(copy, old)) throw new Error("The baseline changed");
    return true;
  }

  function inspect(bytes: Uint8Array, options?: { baseline: unknown }): boolean {
    const outcome = packet.inspect(bytes, options);
    if (!outcome.ok && outcome.reason === "threw") throw outcome.cause;
    return outcome.ok && check(outcome.value);
  }

  const delta = t.encodeDelta(type, old, next);
  return [
    { name: "unpack", valid: packed(type, next), decode: (bytes) => check(type.unpack(new BitReader(bytes))) },
    { name: "decodeDelta", valid: delta, decode: (bytes) => check(t.decodeDelta(type, old, bytes)) },
    {
      name: "decodeDelta into",
      valid: delta,
      decode: (bytes) => check(t.decodeDelta(type, old, bytes, type.snap(old))),
    },
    { name: "packet", valid: packet.encode(next), decode: inspect, quiet: true },
    {
      name: "packet delta",
      valid: packet.encode(next, { baseline: old }),
      decode: (bytes) => inspect(bytes, { baseline: old }),
      quiet: true,
    },
    {
      name: "loadModel",
      valid: huffman.saveModel(model),
      decode: (bytes) => huffman.loadModel(bytes).sizeInBits(0) > 0,
    },
    {
      name: "packed calls",
      valid: bytesOf((writer) => {
        huffman.writePackedIntDelta(writer, below(random, 2 ** 31), 7, model);
        huffman.writePackedBigInt(writer, BigInt(below(random, 2 ** 50)), model);
        huffman.writePackedFloat64Delta(writer, random(), 0);
      }),
      decode(bytes) {
        const reader = new BitReader(bytes);
        huffman.readPackedIntDelta(reader, 7, model);
        huffman.readPackedBigInt(reader, model);
        huffman.readPackedFloat64Delta(reader, 0);
        reader.expectEnd();
        return true;
      },
    },
  ];
}

function fuzz(inputs: number, firstSeed: number): void {
  let tried = 0, accepted = 0, peak = 0, seed = firstSeed;
  for (; tried < inputs; seed++) {
    const random = seeded(seed);
    for (const { name, valid, decode, quiet } of targetsOf(random)) {
      for (let i = 0; i < INPUTS_PER_TARGET; i++, tried++) {
        const bytes = damage(valid, random);
        try {
          if (decode(bytes)) accepted++;
        } catch (cause) {
          if (quiet || !(cause instanceof DecodeError)) {
            throw new Error(`Seed ${seed}, ${name}: ${hex(bytes)}`, { cause });
          }
        }
      }
    }
    peak = Math.max(peak, Math.round(process.memoryUsage().rss / 1e6));
    if (peak > PROCESS_MEGABYTES) throw new Error(`Seed ${seed}: the process grew to ${peak} MB`);
  }
  console.log(
    `Seeds ${firstSeed} to ${seed - 1}: ${accepted} inputs accepted, ${tried - accepted} refused, ${peak} MB at most`,
  );
}

const [inputs = 1e6, firstSeed = 0] = Deno.args.map(Number);
if (!Number.isSafeInteger(inputs) || !Number.isSafeInteger(firstSeed)) {
  console.error("Usage: deno task fuzz [INPUTS] [FIRST_SEED]");
  Deno.exit(1);
} else if (Deno.env.has("FUZZ_CAPPED")) fuzz(inputs, firstSeed);
else {
  // The cap can only be set when an engine starts.
  const args = ["run", "-A", `--v8-flags=--max-old-space-size=${HEAP_MEGABYTES}`, import.meta.url, ...Deno.args];
  const { code } = await new Deno.Command(Deno.execPath(), { args, env: { FUZZ_CAPPED: "1" } }).spawn().status;
  Deno.exit(code);
}
