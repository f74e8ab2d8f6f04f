// What many samples suggest about a layout. A wrong guess costs bytes or refuses a later value, and never changes one.
import { kindOf } from "./kinds.ts";

/** Few objects have more fields than this, all of one kind or most of them absent. */
const MANY_KEYS = 32;
/** None has more than this. */
const MAX_FIELDS = 256;
/** Keys are mostly absent if an object has fewer than this share of them. */
const SPARSE_SHARE = 1 / 8;
const MAX_TUPLE_LENGTH = 16;

/** Whether the keys of these objects are data, such as ids, and not the names of fields. */
export function isRecord(samples: object[]): boolean {
  const counts = new Map<string, number>(), values = samples.flatMap(Object.values);
  for (const key of samples.flatMap(Object.keys)) counts.set(key, (counts.get(key) ?? 0) + 1);
  if (!counts.size) return false;
  const isSparse = values.length < SPARSE_SHARE * counts.size * samples.length;
  if (counts.size > MAX_FIELDS || counts.size > MANY_KEYS && isSparse) return true;
  if (kindsOf(values).size > 1) return false;
  const steadyCount = [...counts.values()].filter((count) => count === samples.length).length;
  if (steadyCount === counts.size) return counts.size > MANY_KEYS;
  // An object with optional fields has others that are always there, and names them all with words.
  return steadyCount === 0 || [...counts.keys()].some((key) => !/^[a-z_$]+$/i.test(key)) || haveSameFields(values);
}

/** Whether these are all objects with the same keys, as the entries of a table are. */
function haveSameFields(values: unknown[]): boolean {
  const layouts = new Set(
    values.map((value) => kindOf(value) === "object" && Object.keys(value as object).sort().join()),
  );
  return layouts.size === 1 && !layouts.has(false);
}

/** Whether these lists have one length, and each index a kind of its own. */
export function isTuple(samples: unknown[][]): boolean {
  const [{ length }] = samples;
  if (length > MAX_TUPLE_LENGTH || samples.some((sample) => sample.length !== length)) return false;
  const columns = Array.from({ length }, (_, i) => [...kindsOf(samples.map((sample) => sample[i]))]);
  return columns.every((kinds) => kinds.length <= 1) && new Set(columns.flat()).size > 1;
}

function kindsOf(values: unknown[]): Set<unknown> {
  return new Set(values.filter((value) => value !== null && value !== undefined).map((value) => kindOf(value)));
}

/** An object literal puts the keys that are indices first. In that order, the type can be written out as code. */
export function inOrderOfLiteral(keys: string[]): string[] {
  return Object.keys(Object.fromEntries(keys.map((key) => [key, null])));
}
