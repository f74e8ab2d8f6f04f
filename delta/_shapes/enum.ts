import type { Primitive } from "../_core/description.ts";
import { refuseDefinition } from "../_core/errors.ts";
import { show } from "../_core/pack_error.ts";
import type { NumericDefinition } from "./numeric.ts";
import type { Outline } from "./outline.ts";

const SHOWN_VALUES = 8;

export function enumShape(list: readonly Primitive[]): NumericDefinition {
  if (!Array.isArray(list) || !list.length) refuseDefinition(list, "an array of at least one value");
  const values = [...new Set(list)];
  if (values.length < list.length) refuseDefinition(list, "values that differ from each other");
  values.forEach(checkPrimitive);
  const kind = typeof values[0];
  const isBool = values.length === 2 && values[0] === false && values[1] === true;
  return {
    kind: "numeric",
    description: isBool ? { kind: "bool" } : { kind: "enum", values },
    id: ["enum", values],
    expected: `one of ${values.slice(0, SHOWN_VALUES).map(show).join(", ")}${
      values.length > SHOWN_VALUES ? "..." : ""
    }`,
    values,
    lanes: [{ min: 0, max: values.length - 1 }],
    motion: "step",
    quantize: copyIndex,
    dequantize: copyIndex,
    sortable: (kind === "string" || kind === "number") && values.every((value) => typeof value === kind),
  };
}

export function literalShape(value: Primitive): Outline<"constant"> {
  checkPrimitive(value);
  return { kind: "constant", value };
}

function checkPrimitive(value: unknown): void {
  if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return;
  refuseDefinition(value, "a string, a finite number, a boolean or null");
}

function copyIndex(source: Float64Array, from: number, target: Float64Array, to: number): boolean {
  target[to] = source[from];
  return true;
}
