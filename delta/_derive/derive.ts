import { checkOptions } from "@tickpack/bitstream/options";
import { BUILTINS, builtinShape } from "../_shapes/builtins.ts";
import { numberShape } from "../_shapes/number.ts";
import { stringShape } from "../_shapes/sequences.ts";
import { eitherShape } from "../_shapes/choices.ts";
import { plainDataType } from "../types/plain_data.ts";
import { refuseDefinition } from "../_core/errors.ts";
import { getKey, isObject } from "../_core/keys.ts";
import { isBuiltin, isList, isMap, isPlainObject, isSet, isTypedArray } from "../_core/collections.ts";
import { DEFAULT_MAX_DEPTH } from "../_core/limits.ts";
import type { AnyType } from "../_core/shape.ts";
import { any, type DynamicOptions } from "../types/any.ts";
import { array } from "../types/array.ts";
import { bigint } from "../types/bigint.ts";
import { custom } from "../types/custom.ts";
import { eitherType } from "../types/either.ts";
import { bool } from "../types/enum.ts";
import { float } from "../types/float.ts";
import { numberKey, numberType } from "../types/number.ts";
import { map } from "../types/map.ts";
import { nullable, optional } from "../types/optional.ts";
import { record } from "../types/record.ts";
import { set } from "../types/set.ts";
import { dataKeysOf, strictType } from "../types/strict_object.ts";
import { stringType } from "../types/string.ts";
import { tuple } from "../types/tuple.ts";
import { typedArray } from "../types/typed_array.ts";
import { withVocabulary } from "./vocabulary.ts";
import { inOrderOfLiteral, isRecord, isTuple } from "./guesses.ts";
import { kindOf } from "./kinds.ts";
import { packerOf, toPackers } from "./packers.ts";

/** An array of numbers up to this length is likely a vector. */
const VECTOR_LENGTH = 4;

const ADVICE = "If it is no mistake, derive the type with autoFrom from samples that show it";
const OR_PACKER = "or a packer (the option packers, or a static [PACKER]) for the class";

/**
 * The one type for all the samples. `auto` takes its sample's layout as it is. `autoFrom` also guesses which objects
 * are records and which lists are tuples.
 */
export function deriveType(
  roots: unknown[],
  options: DynamicOptions & { packers?: unknown },
  caller: "auto" | "autoFrom",
): AnyType {
  const { step, maxDepth = DEFAULT_MAX_DEPTH } = checkOptions(options, ["step", "maxDepth", "packers"], caller);
  const packers = toPackers(options.packers ?? []);
  const guesses = caller === "autoFrom";
  const dynamic = any({ step, maxDepth });
  const exact = step === undefined ? dynamic : any({ maxDepth });
  const loose = numberType({ ...numberShape(step), remedy: ADVICE });
  const unrounded = step === undefined ? loose : numberType(numberShape());
  const rounded = step === undefined ? loose : float({ step });
  /** The keys that lead to the samples at hand. */
  const path: string[] = [];

  function refuseSample(value: unknown, expected: string): never {
    refuseDefinition(value, path.length ? `${expected}, at ${path.join(".")}` : expected);
  }

  /** A step has no code for NaN, an infinity or a huge number, so `autoFrom` rounds only where it saw none. */
  function canRound(type: AnyType, samples: unknown[]): boolean {
    return !guesses || step === undefined || allFit(type, samples);
  }

  /** The one type for all the samples that stand in the same place, such as the elements of a list. */
  function derive(all: unknown[], depth: number): AnyType {
    if (depth > maxDepth) refuseDefinition(depth, `a sample of at most ${maxDepth} levels that is not cyclic`);
    const samples = [...new Set(all)].filter((sample) => sample !== undefined && sample !== null);
    if (!samples.length) return dynamic;
    const groups = new Map<unknown, unknown[]>();
    for (const sample of samples) {
      const kind = kindOf(sample, packers);
      if (!groups.has(kind)) groups.set(kind, []);
      groups.get(kind)!.push(sample);
    }
    let type = groups.size > 1 ? deriveMixed(groups, depth) : deriveAlike(samples, depth + 1);
    if (guesses && type.shape.kind === "string" && typeof samples[0] === "string") {
      type = withVocabulary(type, all.filter((sample) => typeof sample === "string"));
    }
    if (all.includes(null)) type = nullable(type);
    return all.includes(undefined) ? optional(type) : type;
  }

  /** Each class keeps its own type, as do the lists and objects that hold one. The rest is dynamic. */
  function deriveMixed(groups: Map<unknown, unknown[]>, depth: number): AnyType {
    const instances = [...groups].filter(([kind, samples]) =>
      typeof kind !== "string" || packerOf(samples[0], packers) || !allFit(exact, samples)
    );
    const kinds = instances.map(([kind]) => kind);
    const plainSamples = [...groups].flatMap(([kind, samples]) => kinds.includes(kind) ? [] : samples);
    const rest = canRound(dynamic, plainSamples) ? dynamic : exact;
    if (!instances.length) return rest;
    const types = instances.map(([, samples]) => deriveAlike(samples, depth + 1));
    return eitherType(eitherShape([rest, ...types]), (value) => kinds.indexOf(kindOf(value, packers)) + 1);
  }

  function deriveAlike(samples: unknown[], depth: number): AnyType {
    const [first] = samples;
    if (typeof first === "number") return deriveNumber(samples);
    if (typeof first === "string") return stringType(stringShape(), ADVICE);
    if (typeof first === "boolean") return bool();
    if (typeof first === "bigint") return bigint();
    if (!isObject(first)) refuseSample(first, `a sample without functions or symbols, ${OR_PACKER} that holds one`);
    const packer = packerOf(first, packers);
    if (packer) return "codec" in packer ? packer as unknown as AnyType : custom(packer);
    const collection = deriveCollection(samples, depth);
    if (collection && samples.some(hasExtraKeys)) {
      refuseSample(first, `a collection without properties of its own, ${OR_PACKER}`);
    }
    return collection ?? deriveObject(samples as object[], depth);
  }

  function deriveNumber(samples: unknown[]): AnyType {
    const type = samples.every(Number.isInteger) ? loose : rounded;
    return canRound(type, samples) ? type : unrounded;
  }

  function deriveCollection(samples: unknown[], depth: number): AnyType | undefined {
    const [first] = samples;
    const inside = (part: (sample: never) => Iterable<unknown>) =>
      derive(samples.flatMap((sample) => [...part(sample as never)]), depth);
    if (guesses && isPlainObject(first) && isRecord(samples as object[])) return record(inside(Object.values));
    if (guesses && isList(first) && isTuple(samples as unknown[][])) {
      return tuple(Array.from(first, (_, i) => inside((list: unknown[]) => [list[i]])));
    }
    if (isList(first)) {
      const element = inside((list: unknown[]) => list);
      const { length } = first;
      const list = array(element);
      const isVector = (value: unknown) => isList(value) && value.length === length;
      if (element.shape.kind !== "numeric" || length > VECTOR_LENGTH || !samples.every(isVector)) return list;
      return eitherType(eitherShape([tuple(Array(length).fill(element)), list]), (value) => isVector(value) ? 0 : 1);
    }
    if (isSet(first) || isMap(first)) {
      const keys = (samples as (typeof first)[]).flatMap((each) => [...isMap(each) ? each.keys() : each.values()]);
      // Without repeats they form no vocabulary, so strings stay plain keys.
      let key = derive([...new Set(keys)], depth);
      if ([loose, rounded, unrounded].includes(key) && !samples.some((each) => (each as typeof first).has(NaN))) {
        key = numberKey();
      }
      return isMap(first) ? map(key, inside((map: typeof first) => map.values())) : set(key);
    }
    if (step !== undefined && isTypedArray(first, Float32Array)) return typedArray(Float32Array, { element: rounded });
    if (step !== undefined && isTypedArray(first, Float64Array)) return typedArray(Float64Array, { element: rounded });
    const of = BUILTINS.find((of) => isBuiltin(first, of));
    return of && plainDataType(builtinShape(plainDataType, of));
  }

  function deriveObject(samples: object[], depth: number): AnyType {
    const [first] = samples;
    const sorted = [...new Set(samples.flatMap(dataKeysOf))].sort();
    const keys = guesses ? inOrderOfLiteral(sorted) : sorted;
    if (!keys.length && isPlainObject(first)) return dynamic;
    if (!keys.length) {
      refuseSample(first, `an instance with properties of its own, ${OR_PACKER}`);
    }
    const types = keys.map((key) => {
      path.push(key);
      const type = derive(samples.map((sample) => getKey(sample, key)), depth);
      path.pop();
      // Unless it is optional, a key that is absent would arrive with the value undefined.
      const mayBeAbsent = guesses || !samples.every((sample) => Object.hasOwn(sample, key));
      return type === dynamic && mayBeAbsent ? optional(type) : type;
    });
    return strictType({ keys, types }, Object.getPrototypeOf(first));
  }

  return derive(roots, 0);
}

/** Whether a built-in collection or date has properties besides its elements. Their keys come after all indices. */
function hasExtraKeys(sample: unknown): boolean {
  // The properties of an imitation are its own business.
  const isNative = Array.isArray(sample) || [Map, Set, Date].some((of) => sample instanceof of);
  return isNative && !/^\d+$/.test(Object.keys(sample as object).at(-1) ?? "0");
}

function allFit(type: AnyType, samples: unknown[]): boolean {
  try {
    for (const sample of samples) type.snap(sample);
    return true;
  } catch {
    return false;
  }
}
