import { BitReader, BitWriter } from "@tickpack/bitstream";
import { defaultModel, trainModel } from "@tickpack/huffman";
// deno-lint-ignore no-import-prefix
import { BitStream } from "npm:bit-buffer@0.3.0";
import { bench, do_not_optimize, group, summary } from "mitata";
import { seededRandom } from "./traces/random.ts";

export function register(): void {
  for (const count of [8, 200_000]) {
    registerBits(count);
    registerHuffman(count);
  }
  for (const length of [8, 100_000]) registerText(length);
}

function registerBits(count: number): void {
  const { between } = seededRandom(1);
  // The peer misreads a value that spans five bytes, so widths stop at 24.
  const widths = Uint8Array.from({ length: count }, () => between(1, 25));
  const values = Int32Array.from(widths, (width) => between(0, 1 << width));
  const writer = new BitWriter();
  const peer = new BitStream(new ArrayBuffer(count * 4));

  function write(writer: BitWriter): BitWriter {
    writer.reset();
    for (let i = 0; i < count; i++) writer.writeBits(values[i], widths[i]);
    return writer;
  }
  function peerWrite(): void {
    peer.index = 0;
    for (let i = 0; i < count; i++) peer.writeBits(values[i], widths[i]);
  }
  const reader = new BitReader(write(writer).finish());
  const bytes = writer.finish();
  peerWrite();

  group(`bits: write ${count} values`, () => {
    summary(() => {
      bench("tickpack", () => write(writer));
      bench("bit-buffer", peerWrite);
    });
    bench("tickpack, and finish()", () => do_not_optimize(write(writer).finish()));
  });
  group(`bits: read ${count} values`, () =>
    summary(() => {
      bench("tickpack", () => {
        let sum = 0;
        reader.reset(bytes);
        for (let i = 0; i < count; i++) sum ^= reader.readBits(widths[i]);
        do_not_optimize(sum);
      });
      bench("bit-buffer", () => {
        let sum = 0;
        peer.index = 0;
        for (let i = 0; i < count; i++) sum ^= peer.readBits(widths[i], false);
        do_not_optimize(sum);
      });
    }));
}

function registerHuffman(count: number): void {
  const { between } = seededRandom(2);
  const values = Int32Array.from({ length: count }, () => between(0, 1 << between(0, 12)));
  const writer = new BitWriter();

  function write(): BitWriter {
    writer.reset();
    for (let i = 0; i < count; i++) defaultModel.write(writer, values[i]);
    return writer;
  }
  const bytes = write().finish();

  group(`huffman: ${count} values`, () => {
    bench("write", write);
    bench("read", () => {
      let sum = 0;
      const reader = new BitReader(bytes);
      for (let i = 0; i < count; i++) sum ^= defaultModel.read(reader);
      do_not_optimize(sum);
    });
    bench("train", () => do_not_optimize(trainModel(values)));
  });
}

function registerText(length: number): void {
  const text = "x".repeat(length);
  const writer = new BitWriter();
  group(`bits: a string of ${length} characters there and back`, () => {
    for (const offset of [0, 3]) {
      bench(`at bit ${offset}`, () => {
        writer.reset();
        writer.writeBits(0, offset);
        writer.writeString(text);
        const reader = new BitReader(writer.finish());
        reader.skip(offset);
        do_not_optimize(reader.readString());
      });
    }
  });
}
