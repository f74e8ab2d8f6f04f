import { indexCoder } from "../_numbers/coders.ts";
import { refuseDefinition } from "../_core/errors.ts";
import { numericType } from "../_numbers/numeric.ts";
import type { Type } from "../_core/shape.ts";
import { show } from "../_core/pack_error.ts";
import type { Primitive } from "../_core/description.ts";

const SHOWN_VALUES = 8;

/** One of a list of values, in the fewest bits that tell them apart. The first is the initial value. */
export function enumeration<const T extends Primitive>(list: readonly T[]): Type<T> {
  if (!Array.isArray(list) || !list.length) refuseDefinition(list, "an array of at least one value");
  const values = [...new Set<T>(list)];
  if (values.length < list.length) refuseDefinition(list, "values that differ from each other");
  values.forEach(checkPrimitive);
  const kind = typeof values[0];
  const isBool = values.length === 2 && values[0] === false && values[1] === true;
  return numericType<T>({
    description: isBool ? { kind: "bool" } : { kind: "enum", values },
    id: ["enum", values],
    expected: `one of ${values.slice(0, SHOWN_VALUES).map(show).join(", ")}${
      values.length > SHOWN_VALUES ? "..." : ""
    }`,
    values,
    lanes: [{ min: 0, max: values.length - 1 }],
    motion: "step",
    coder: indexCoder(values.length),
    quantize: copyIndex,
    dequantize: copyIndex,
  }, { sortable: (kind === "string" || kind === "number") && values.every((value) => typeof value === kind) });
}

/** True or false, in one bit. As a field, its changed bit is all that it needs. */
export function bool(): Type<boolean> {
  return enumeration([false, true]);
}

export function checkPrimitive(value: unknown): void {
  if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return;
  refuseDefinition(value, "a string, a finite number, a boolean or null");
}

function copyIndex(source: Float64Array, from: number, target: Float64Array, to: number): boolean {
  target[to] = source[from];
  return true;
}
