/**
 * What a receiver demands of a value: a check that must return `true`, an allowlist, or an object of guards for its
 * fields. An object of guards and an allowlist pass a field that is `undefined` or `null`.
 */
export type Guard<T> =
  | ((value: T) => boolean)
  | Allowlist<Entry<Exclude<T, undefined | null>>>
  | FieldGuards<T>;

/** @internal */
type FieldGuards<T> = T extends Collection ? never
  : T extends object ? { readonly [Key in keyof T]?: Guard<T[Key]> }
  : never;

/** @internal */
type Collection = ReadonlyMap<unknown, unknown> | ReadonlySet<unknown> | ArrayLike<unknown>;

/** @internal */
type Entry<T> = T extends ReadonlyMap<infer Key, unknown> ? Key
  : T extends string ? T
  : T extends Iterable<infer Element> ? Element
  : T extends object ? keyof T & string
  : T;

/** @internal */
export const RULE: unique symbol = Symbol("rule");

/** A guard made by `allowlist`, for entries of type `E`. */
export interface Allowlist<E> {
  /** @internal */
  [RULE](entries: Iterable<E>, run: unknown): unknown;
}

/** A guard, ready to run. It gives the value to keep, and never changes the one it got, which may be a baseline. */
export type Rule = (value: unknown, run: GuardRun) => unknown;

/** The guards' findings on one packet. */
export class GuardRun {
  readonly path: (string | number)[] = [];
  skippedEntries = 0;
  reason: "not-allowed" | "failed-check" | undefined;
  message = "";

  refuse(reason: NonNullable<GuardRun["reason"]>, message: string): void {
    this.reason = reason;
    this.message = message;
  }
}

export function toRule(guard: unknown): Rule {
  if (typeof guard === "function") {
    return (value, run) => {
      if (guard(value) !== true) run.refuse("failed-check", "A check did not return true");
      return value;
    };
  }
  if (typeof guard !== "object" || guard === null || Symbol.iterator in guard) {
    throw new TypeError(`Cannot guard with ${String(guard)}: give a function, an allowlist() or an object of them`);
  }
  const rule = RULE in guard ? guard[RULE] as Rule : fieldsRule(guard);
  return (value, run) => value === undefined || value === null ? value : rule(value, run);
}

function fieldsRule(guards: object): Rule {
  const fields = Object.entries(guards).map(([key, guard]) => ({ key, rule: toRule(guard) }));
  return (value, run) => {
    let object = value as Record<string, unknown>;
    for (const { key, rule } of fields) {
      const skippedBefore = run.skippedEntries;
      run.path.push(key);
      const kept = rule(fieldOf(object, key), run);
      if (run.reason) break;
      run.path.pop();
      if (run.skippedEntries > skippedBefore) object = withField(object, key, kept);
    }
    return object;
  };
}

/** A guard that names a field of a collection's entries would find nothing, and so let everything pass. */
function fieldOf(object: Record<string, unknown>, key: string): unknown {
  const field = key in Object.prototype && !Object.hasOwn(object, key) ? undefined : object[key];
  if (field === undefined && !canHaveField(object, key)) {
    throw new TypeError(`Only objects have a field ${key}: guard entries with a function or an allowlist's indexOf`);
  }
  return field;
}

function canHaveField(value: unknown, key: string): boolean {
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return /^\d+$/.test(key);
  return typeof value === "object" && !(value instanceof Map || value instanceof Set);
}

function withField<T extends object>(object: T, key: string, value: unknown): T {
  if (Array.isArray(object)) return Object.assign(object.slice(), { [key]: value }) as T;
  const copy = { ...object, [key]: value };
  const prototype = Object.getPrototypeOf(object);
  return prototype === Object.prototype ? copy : Object.setPrototypeOf(copy, prototype);
}
