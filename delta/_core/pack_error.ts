import type { Key } from "./shape.ts";

/** A cyclic value has a path as long as the depth limit, which nobody wants to read. */
const SHOWN_KEYS = 16;

/** Thrown for a value that does not fit its type. The writer is left as it was. */
export class PackError extends RangeError {
  /** Always "PackError". */
  override name = "PackError";
  /** What is wrong and what to do about it, without the path. */
  readonly problem: string;
  /** The keys that lead to the value. */
  readonly path: Key[];

  /** Makes an error whose message names the path. */
  constructor(problem: string, path: Key[] = [], options?: ErrorOptions) {
    super(`Cannot pack ${showPath(path) || "the value"}: ${problem}`, options);
    this.problem = problem;
    this.path = path;
  }
}

/** A path as JavaScript would write it. */
export function showPath(path: Key[]): string {
  const keys = path.slice(0, SHOWN_KEYS).map((key, i) =>
    typeof key === "string" && /^[a-z_$][\w$]*$/i.test(key) ? (i ? "." : "") + key : `[${show(key)}]`
  );
  return keys.join("") + (path.length > SHOWN_KEYS ? "..." : "");
}

/** A short text for any value, which runs none of the value's own code. */
export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? value.slice(0, 40) + "..." : value);
  if (typeof value === "bigint") return BigInt.asIntN(128, value) === value ? value + "n" : "a huge bigint";
  if (Array.isArray(value)) return `an array of ${value.length}`;
  return Object(value) === value ? {}.toString.call(value) : String(value);
}
