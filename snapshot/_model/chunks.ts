// A typed array is a list of rows, each with the codes of 16 elements. The last is filled up with zero codes.
import { isTypedArray, type TypedArrayShape } from "@tickpack/delta/shape";
import { misfit } from "./game_map.ts";
import { CHUNK, type Field } from "./layout.ts";
import { Collection, rowValue, Value } from "./value.ts";

type NumberArray = InstanceType<TypedArrayShape["of"]>;

/** The array as chunks, of which those that are as in `old` are taken over. Throws `MISFIT` if it does not fit. */
export function quantizeChunks(
  field: Field,
  array: unknown,
  old: Collection | undefined,
  newId: () => number,
): Collection {
  const { of, minLength, maxLength } = field.shape as TypedArrayShape, [layout] = field.layouts;
  if (!isTypedArray(array, of) || array.length < minLength || array.length > maxLength) misfit();
  const { quantize, lanes: { length: width } } = field.layouts[0].row.numerics[0].shape;
  const number = new Float64Array(1), codes = new Float64Array(width);
  const chunks: Value[] = [];
  let isChanged = array.length !== old?.length;
  for (let start = 0; start < array.length; start += CHUNK) {
    const oldChunk = old?.items[chunks.length], oldCodes = oldChunk?.codes ?? layout.zeros;
    let row = oldCodes;
    for (let i = 0; i < CHUNK; i++) {
      const isPadding = start + i >= array.length;
      if (!isPadding) number[0] = array[start + i];
      if (!isPadding && !quantize(number, 0, codes, 0)) misfit();
      for (let lane = 0; lane < width; lane++) {
        const code = isPadding ? layout.zeros[lane] : codes[lane];
        if (code === row[i * width + lane]) continue;
        if (row === oldCodes) row = oldCodes.slice();
        row[i * width + lane] = code;
      }
    }
    let chunk = oldChunk ?? rowValue(layout, row, newId());
    if (row !== chunk.codes) chunk = new Value(row, chunk.shell);
    chunks.push(chunk);
    isChanged ||= chunk !== oldChunk;
  }
  return isChanged ? new Collection(chunks, array.length) : old!;
}

/** The reverse. It fills `into`, which shows `old`, if that has the right class and length. */
export function dequantizeChunks(field: Field, chunks: Collection, into: unknown, old?: Collection): NumberArray {
  const { of } = field.shape as TypedArrayShape, { items, length } = chunks;
  const { dequantize, lanes: { length: width } } = field.layouts[0].row.numerics[0].shape;
  const number = new Float64Array(1), codes = new Float64Array(CHUNK * width);
  const array = isTypedArray(into, of) && into.length === length ? into as NumberArray : new of(length);
  items.forEach((chunk, index) => {
    if (array === into && chunk === old?.items[index]) return;
    codes.set(chunk.codes);
    for (let i = 0, at = index * CHUNK; i < CHUNK && at < length; i++, at++) {
      dequantize(codes, i * width, number, 0);
      array[at] = number[0];
    }
  });
  return array;
}
