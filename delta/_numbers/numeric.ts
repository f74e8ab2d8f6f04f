import { canHold } from "../_rows/access.ts";
import type { Codec } from "../_core/codec.ts";
import { type Coder, stepCoder } from "./coders.ts";
import { refuse, refuseAt } from "../_core/errors.ts";
import { layoutOf, rowOf } from "../_rows/row.ts";
import { rowCodec } from "../_rows/row_codec.ts";
import type { NumericShape, Shape, Type } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";
import type { Description } from "../_core/description.ts";

/** All that sets one numeric type apart from the others. */
export interface NumericDefinition extends Omit<NumericShape, "kind"> {
  coder?: Coder;
  /** The values that fit, for errors. */
  expected: string;
  /** The smallest and largest number that is sure to fit, if not every ordinary one does. */
  bounds?: number[];
  description: Description;
  /** What decides the bytes of a plain delta besides the lanes, as JSON values. */
  id: unknown[];
  /** The numbers of the initial value, if they are not zeros. */
  zero?: number[];
}

export function numericType<T>(definition: NumericDefinition, extras?: Partial<Codec<T>>): Type<T> {
  const { expected, id, zero, bounds = [-1e30, 1e30], coder = stepCoder(definition.lanes), ...rest } = definition;
  const shape: Shape & NumericShape = { kind: "numeric", ...rest };
  const { lanes, parts } = shape;
  const initial = Float64Array.from(zero ?? parts?.map(() => 0) ?? [0]);
  const codes = new Float64Array(lanes.length);
  // Where zero does not fit, the code nearest to it does.
  if (!shape.quantize(initial, 0, codes, 0)) codes.set(lanes.map(({ min, max }) => Math.min(Math.max(0, min), max)));
  shape.dequantize(codes, 0, initial, 0);

  /** Names the part at fault, where a single part is. */
  function explain(value: unknown): never {
    if (!parts) refuse(value, expected);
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
