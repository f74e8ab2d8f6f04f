import { checkOptions } from "@tickpack/bitstream/options";
import { type Allowlist, type GuardRun, RULE } from "./guard.ts";

/** How an allowlist treats an index that it lacks. */
export interface AllowlistOptions {
  /** What to drop: the entry alone, which is the default, or the whole packet. */
  skip?: "entry" | "packet";
}

/** @internal */
type Allowed<Index> = readonly Index[] | { has(index: Index): boolean };

/**
 * A guard for the elements of an array, typed array or set, or the keys of a map or record. On a single number or
 * string it skips the packet. `allowed` is an array, or anything with `has`, which is asked anew for each packet.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 * import { allowlist, definePacket } from "@tickpack/packet";
 *
 * const Face = definePacket({ versions: { 1: t.object({ weights: t.map(t.int(), t.int()) }) } })
 *   .guard({ weights: allowlist([3, 4]) });
 * const bytes = Face.encode({ weights: new Map([[3, 80], [9, 100]]) });
 * assert.deepEqual(Face.decode(bytes), { weights: new Map([[3, 80]]) });
 * ```
 */
export function allowlist<Index>(allowed: Allowed<Index>, options?: AllowlistOptions): Allowlist<Index>;
/** The same for entries that hold their index, such as `{ index, weight }`. */
export function allowlist<Entry, Index>(
  allowed: Allowed<Index>,
  options: AllowlistOptions & { indexOf: (entry: Entry) => Index },
): Allowlist<Entry>;
export function allowlist(
  allowed: Allowed<unknown>,
  options: AllowlistOptions & { indexOf?: (entry: unknown) => unknown } = {},
): Allowlist<unknown> {
  const { skip = "entry", indexOf } = checkOptions(options, ["skip", "indexOf"], "allowlist");
  const indices = Array.isArray(allowed) ? new Set(allowed) : allowed as ReadonlySet<unknown>;
  if (typeof indices?.has !== "function") throw new TypeError("Cannot make an allowlist: give an array or a Set");
  if (skip !== "entry" && skip !== "packet") throw new TypeError(`Cannot skip ${skip}: choose "entry" or "packet"`);

  function admits(entry: unknown, run: GuardRun, key?: string | number): boolean {
    if (run.reason) return false;
    const index = indexOf ? indexOf(entry) : entry;
    if (index === undefined || typeof index === "object") {
      throw new TypeError("An entry is no index: give the allowlist an indexOf that returns a number or a string");
    }
    if (indices.has(index)) return true;
    if (skip === "entry" && key !== undefined) {
      run.skippedEntries++;
    } else {
      if (key !== undefined) run.path.push(key);
      run.refuse("not-allowed", "An index is outside the allowlist");
    }
    return false;
  }

  return { [RULE]: (value: unknown, run: GuardRun) => filter(value, (entry, key) => admits(entry, run, key)) };
}

/** A copy with only the entries that `keep` passes. A single value has no key, and comes back as it is. */
function filter(value: unknown, keep: (entry: unknown, key?: string | number) => boolean): unknown {
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return (value as unknown[]).filter(keep);
  if (value instanceof Set) return new Set([...value].filter(keep));
  if (value instanceof Map) {
    const kept = new Map();
    value.forEach((element, key) => keep(key, typeof key === "number" ? key : String(key)) && kept.set(key, element));
    return kept;
  }
  if (typeof value === "object") return Object.fromEntries(Object.entries(value!).filter(([key]) => keep(key, key)));
  keep(value);
  return value;
}
