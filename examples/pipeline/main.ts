// Pen strokes packed by hand, with no schema: quantize, predict, then code the misses with a trained model.
import { BitReader, BitWriter } from "@tickpack/bitstream";
import { defaultModel, loadModel, readPackedInt, saveModel, trainModel, writePackedInt } from "@tickpack/huffman";
import type { Model } from "@tickpack/huffman";
import { fixed } from "@tickpack/quantize";

/** x, y, x, y and so on, in millimetres. */
type Stroke = number[];

const grid = fixed({ step: 0.05 });

/** The pen keeps its velocity. Both sides predict from codes, never from raw values, so that they agree. */
const predict = (codes: number[], i: number) => i < 2 ? 0 : i < 4 ? codes[i - 2] : 2 * codes[i - 2] - codes[i - 4];

function missesOf(stroke: Stroke): number[] {
  return stroke.map(grid.quantize).map((code, i, codes) => code - predict(codes, i));
}

function encode(stroke: Stroke, model: Model): Uint8Array {
  const writer = new BitWriter();
  writer.writeVarUint(stroke.length);
  for (const miss of missesOf(stroke)) writePackedInt(writer, miss, model);
  return writer.finish();
}

/** Bad bytes throw `DecodeError`. A false length allocates nothing, as the reads run out first. */
function decode(bytes: Uint8Array, model: Model): Stroke {
  const reader = new BitReader(bytes), length = reader.readVarUint(), codes: number[] = [];
  for (let i = 0; i < length; i++) codes.push(predict(codes, i) + readPackedInt(reader, model));
  reader.expectEnd();
  return codes.map(grid.dequantize);
}

function scribble(size: number): Stroke {
  const point = (time: number) => [time * 4 + size * Math.sin(time * 5), size * Math.cos(time * 3.7)];
  return Array.from({ length: 500 }, (_, i) => point(i / 120)).flat();
}

// Train once, and ship the saved bytes with both sides.
const saved = saveModel(trainModel([15, 25, 35].map(scribble).flatMap(missesOf), { signed: true }));

const stroke = scribble(28);
const bytes = encode(stroke, loadModel(saved));
const error = Math.max(...decode(bytes, loadModel(saved)).map((value, i) => Math.abs(value - stroke[i])));

console.log(`float32: ${stroke.length * 4} bytes`);
console.log(`Default model: ${encode(stroke, defaultModel).length} bytes`);
console.log(`Trained model: ${bytes.length} bytes, and ${saved.length} once for the model`);
console.log(`Largest error: ${error.toFixed(4)} mm, of at most ${grid.maxError}`);
