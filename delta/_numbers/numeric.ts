import { canHold } from "../_rows/access.ts";
import type { Codec } from "../_core/codec.ts";
import { type Coder, stepCoder } from "./coders.ts";
import { refuse, refuseAt } from "../_core/errors.ts";
import { layoutOf, rowOf } from "../_rows/row.ts";
import { rowCodec } from "../_rows/row_codec.ts";
import type { Type } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";
import type { NumericDefinition } from "../_shapes/numeric.ts";

export function numericType<T>(
  definition: NumericDefinition,
  coder: Coder = stepCoder(definition.lanes),
  extras?: Partial<Codec<T>>,
): Type<T> {
  const { expected, remedy, id, zero, bounds = [-1e30, 1e30], ...shape } = definition;
  const { lanes, parts } = shape;
  const initial = Float64Array.from(zero ?? parts?.map(() => 0) ?? [0]);
  const codes = new Float64Array(lanes.length);
  // Where zero does not fit, the code nearest to it does.
  if (!shape.quantize(initial, 0, codes, 0)) codes.set(lanes.map(({ min, max }) => Math.min(Math.max(0, min), max)));
  shape.dequantize(codes, 0, initial, 0);

  /** Names the part at fault, where a single part is. */
  function explain(value: unknown): never {
    if (!parts) refuse(value, expected, remedy);
    const layout = layoutOf(shape);
    if (!canHold(layout, value)) {
      refuse(value, layout.isArray ? `an array of ${parts.length}` : `{ ${parts.join(", ")} }`);
    }
    const fits = (number: unknown) =>
      typeof number === "number" && shape.quantize(initial.slice().fill(number), 0, codes, 0);
    // Zeros fit a quaternion, unless it has nothing else.
    const part = parts.find((part) => !fits(value[part]) && (value[part] !== 0 || !zero)) ?? parts[0];
    refuseAt(part, value[part], expected);
  }

  const type: Type<T> = defineType<T>({
    ...rowCodec<T>(shape, () => rowOf(type), explain),
    numeric: { shape, coder, expected, bounds, initial },
    format: () => [...id, lanes.map(({ min, max }) => [min, max])],
    initial: () => rowOf(type).scatter(initial, []) as T,
    ...extras,
  });
  return type;
}
