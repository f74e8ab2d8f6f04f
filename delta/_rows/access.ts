import { getKey, isInherited, isObject, type Keyed, setField } from "../_core/keys.ts";
import type { Key } from "../_core/shape.ts";

/** Moves a value to and from flat arrays. */
export interface Access {
  /**
   * Copies the value's numbers and other parts out. Returns false if a struct, vector, number or enum is missing or of
   * the wrong kind.
   */
  gather(value: unknown, numbers: Float64Array, others: unknown[]): boolean;
  /** The reverse. Fills `into` and its nested structs and vectors where they are objects, and otherwise creates them. */
  scatter(numbers: Float64Array, others: unknown[], into?: unknown): unknown;
  /** If present, a quick test that two values hold the very same numbers and others. It checks nothing else. */
  same?(a: unknown, b: unknown): boolean;
}

/** A part of a row, with what generated code needs to inline it. */
export interface Part extends Access {
  at?: number;
  branch?: Branch;
  /** For a boolean or an enum, the index of each value. */
  indices?: Map<unknown, number>;
  /** Set if the part stays whole, among the others. */
  other?: boolean;
  optional?: boolean;
  /** Set for a number whose type has no -0 and no NaN. */
  plainZero?: boolean;
}

/** A struct or a vector. */
export interface Branch {
  keys: readonly Key[];
  parts: Part[];
  isArray: boolean;
  create?: () => object;
  accepts?: (value: object) => boolean;
  complete?: (value: object) => void;
}

export function numberPart(at: number, plainZero?: boolean): Part {
  return {
    at,
    plainZero,
    gather(value, numbers) {
      if (typeof value !== "number") return false;
      numbers[at] = value;
      return true;
    },
    scatter: (numbers) => numbers[at],
  };
}

export function enumPart(at: number, values: readonly unknown[]): Part {
  const indices = new Map(values.map((value, index) => [value, index]));
  return {
    at,
    indices,
    gather: (value, numbers) => (numbers[at] = indices.get(value) ?? -1) >= 0,
    scatter: (numbers) => values[numbers[at]],
  };
}

export function otherPart(at: number, optional?: boolean): Part {
  return {
    at,
    other: true,
    optional,
    gather(value, _numbers, others) {
      others[at] = value;
      return true;
    },
    scatter: (_numbers, others) => others[at],
  };
}

/** Whether a value is the right kind of object for a struct or vector. */
export function canHold({ keys, isArray, create }: Omit<Branch, "parts">, value: unknown): value is Keyed {
  return isObject(value) && (isArray ? value.length === keys.length : !!create || !Array.isArray(value));
}

/** Does in a loop what `compileAccess` writes out, for where eval is forbidden. */
export function branchPart(branch: Branch): Part {
  const { keys, parts, isArray, create, accepts, complete } = branch;
  const special = keys.some(isInherited);
  // Numbers are handled in the loop, since a call would cost more than the rest together.
  const numberAt = parts.map(({ at, branch, indices, other }) => branch || indices || other || special ? -1 : at!);
  return {
    branch,
    gather(value, numbers, others) {
      if (!canHold(branch, value) || accepts && !accepts(value)) return false;
      for (let i = 0; i < keys.length; i++) {
        const part = special ? getKey(value, keys[i]) : value[keys[i]];
        if (numberAt[i] >= 0 && typeof part === "number") numbers[numberAt[i]] = part;
        else if (!parts[i].gather(part, numbers, others)) return false;
      }
      return true;
    },
    scatter(numbers, others, into) {
      const target = (canHold(branch, into) ? into : create?.() ?? (isArray ? [] : {})) as Keyed;
      for (let i = 0; i < keys.length; i++) {
        if (numberAt[i] >= 0) target[keys[i]] = numbers[numberAt[i]];
        else {
          const part = parts[i];
          const value = part.scatter(numbers, others, part.branch && getKey(target, keys[i]));
          setField(target, keys[i], value, part.optional && !isArray);
        }
      }
      complete?.(target);
      return target;
    },
  };
}
