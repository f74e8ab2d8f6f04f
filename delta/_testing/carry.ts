// Does to types what a snapshot does, through their shapes and rows only.
import { flatten } from "../_rows/row.ts";
import { type AnyType, codeRowOf, setKey } from "../shape.ts";

// deno-lint-ignore no-explicit-any
type Value = any;

/** What arrives when a value is quantized as `sent`, and dequantized as `adapted`, with or without generated code. */
export function carry(sent: AnyType, adapted: AnyType, value: Value, inLoops = false, into?: Value): Value {
  const from = codeRowOf(sent), to = codeRowOf(adapted), others: unknown[] = [];
  const codes = (from.quantize(value, from.zeros, others) ?? from.zeros) as number[];
  from.row.slots.forEach(({ type, at }, i) => {
    if (type.shape.kind !== "numeric") others[at] = carryPart(type, to.row.slots[i].type, others[at], inLoops);
  });
  if (!inLoops) return to.dequantize(codes, others, into);
  const numbers = to.toNumbers(codes, new Float64Array(to.row.numberCount));
  return flatten(adapted, () => true).part.scatter(numbers, others, into);
}

function carryPart({ shape: from }: AnyType, adapted: AnyType, value: Value, inLoops: boolean): Value {
  const to: Value = adapted.shape;
  switch (from.kind) {
    case "choice":
      return carry(from.options[from.indexOf(value)], to.options[from.indexOf(value)], value, inLoops);
    case "lazy":
      return carry(from.resolve(), to.resolve(), value, inLoops);
    case "converted":
      return to.close(carry(from.inner, to.inner, from.open(value), inLoops));
    case "list":
      return Object.assign(
        to.create?.() ?? [],
        value.map((item: Value) => carry(from.element, to.element, item, inLoops)),
      );
    case "typedArray":
      return to.of.from(value, (item: number) => carry(from.element, to.element, item, inLoops));
    case "map": {
      const entries = from.container === "record"
        ? Object.entries(value)
        : from.container === "map"
        ? [...value]
        : [...value].map((item) => from.keyField ? [item[from.keyField], item] : [item, null]);
      const carried = entries.map((
        [key, item],
      ) => [carry(from.key, to.key, key, inLoops), carry(from.element, to.element, item, inLoops)]);
      return containerOf(to, carried);
    }
    case "bytes":
      return to.fromBytes(from.toBytes(value));
    case "string":
      return value.toWellFormed();
    default:
      return adapted.initial();
  }
}

function containerOf({ container, keyField, create }: Value, entries: Value[]): Value {
  if (container === "set") return new Set(entries.map(([key]) => key));
  if (container === "record") return Object.fromEntries(entries);
  if (container === "map") return entries.reduce((map, [key, item]) => map.set(key, item), create?.() ?? new Map());
  return entries.map(([key, entity]) => (setKey(entity, keyField, key), entity));
}

/** All of a type that decides the layouts of a snapshot. A lazy type that recurs is the level that it refers to. */
export function wireOf(type: AnyType, open: AnyType[] = []): unknown {
  const { lanes, numerics, row } = codeRowOf(type);
  const slots = row.slots.map(({ type: { shape }, path, at }) => {
    const { kind, options, key, element, inner, secret, dynamic, hasPlainKeys, container, minLength }: Value = shape;
    const target = shape.kind === "lazy" ? shape.resolve() : undefined;
    const recursion = target && (open.includes(target) ? open.indexOf(target) : wireOf(target, [...open, target]));
    const parts = [options, key, element, inner].flat().filter(Boolean).map((part) => wireOf(part, open));
    return { kind, path, at, secret, dynamic, hasPlainKeys, isSet: container === "set", minLength, recursion, parts };
  });
  return { lanes, slots, numerics: numerics.map(({ shape: { motion, unit, decimal } }) => [motion, unit, decimal]) };
}
