import { shapeOf } from "../_core/codec.ts";
import { type Description, ifSet, unlessDefault } from "../_core/description.ts";
import { refuseDefinition } from "../_core/errors.ts";
import { isObject } from "../_core/keys.ts";
import { DEFAULT_MAX_DEPTH, DEFAULT_MAX_LENGTH } from "../_core/limits.ts";
import type { AnyType, ChoiceShape, MapShape, StructShape } from "../_core/shape.ts";

/** Stops a `lazy` whose function makes a new type with a new `lazy` on every call. */
const MAX_DEFINITIONS = 4096;

/**
 * A type as plain JSON data: all of it but its `create` functions, its models and the code of its custom parts.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * assert.deepEqual(t.describe(t.array(t.float({ step: 0.01 }), { maxLength: 8 })), {
 *   kind: "array",
 *   element: { kind: "float", step: 0.01 },
 *   maxLength: 8,
 * });
 * ```
 */
export function describe(type: AnyType): Description {
  /** The types that `lazy` refers to, in the order in which they are met. */
  const targets: AnyType[] = [];

  function describePart(part: AnyType): Description {
    return { maxSize: shapeOf(part).maxSize, ...describeKind(part) };
  }

  function describeKind(part: AnyType): Description {
    const shape = shapeOf(part);
    if (shape.description) return shape.description;
    switch (shape.kind) {
      case "struct":
        return describeStruct(shape);
      case "choice":
        return describeChoice(shape);
      case "map":
        return describeMap(shape);
      case "list":
        return { kind: "array", element: describePart(shape.element), ...lengthLimit(shape) };
      case "typedArray": {
        const length = shape.minLength === shape.maxLength ? { length: shape.minLength } : lengthLimit(shape);
        return { kind: "typedArray", class: shape.of.name, element: describePart(shape.element), ...length };
      }
      case "lazy": {
        const maxDepth = unlessDefault(shape.maxDepth, DEFAULT_MAX_DEPTH);
        return { kind: "lazy", definition: numberOf(shape.resolve()), maxDepth };
      }
      case "string":
      case "bytes":
        return { kind: shape.kind, ...lengthLimit(shape) };
      default:
        return { kind: "literal", value: part.initial() };
    }
  }

  /** `first` is 1 for a variant of a union, whose first field is the tag. */
  function describeStruct({ keys, types, form, composite }: StructShape, first = 0): Description {
    const parts = types.slice(first).map(describePart);
    if (form === "tuple") return { kind: "tuple", elements: parts };
    const fields = parts.map((type, i) => ({ name: keys[first + i] as string, type }));
    return { kind: "object", fields, composite: ifSet(composite), strict: ifSet(form) };
  }

  function describeChoice({ options, tag, secret, isMaybe }: ChoiceShape): Description {
    if (tag !== undefined) {
      const shapes = options.map((option) => option.shape as StructShape);
      const variants = shapes.map((shape) => ({ name: shape.types[0].initial(), type: describeStruct(shape, 1) }));
      return { kind: "union", tag, variants };
    }
    const [empty, present] = options;
    if (!isMaybe) return { kind: "either", options: options.map(describePart) };
    const kind = secret ? "secret" : empty.initial() === null ? "nullable" : "optional";
    return { kind, type: describePart(present) };
  }

  function describeMap(shape: MapShape): Description {
    const { container: kind, key, element, entity, keyField } = shape;
    if (kind === "entities") {
      return { kind, element: describePart(entity!), keyField: keyField!, ...lengthLimit(shape) };
    }
    if (kind === "map") return { kind, key: describePart(key), element: describePart(element), ...lengthLimit(shape) };
    return { kind, element: describePart(kind === "set" ? key : element), ...lengthLimit(shape) };
  }

  function numberOf(target: AnyType): number {
    if (!targets.includes(target) && targets.push(target) > MAX_DEFINITIONS) {
      refuseDefinition(targets.length, `at most ${MAX_DEFINITIONS} types behind lazy(): make each of them only once`);
    }
    return targets.indexOf(target);
  }

  const root = describePart(type);
  const definitions: Description[] = [];
  // Describing one target may add others, which the loop then reaches too.
  for (const target of targets) definitions.push(describePart(target));
  return asJson(definitions.length ? { ...root, definitions } : root) as Description;
}

function lengthLimit({ maxLength }: { maxLength: number }): { maxLength?: number } {
  return { maxLength: unlessDefault(maxLength, DEFAULT_MAX_LENGTH) };
}

/** A copy without what JSON cannot hold: undefined members and -0. */
function asJson(value: unknown): unknown {
  if (!isObject(value)) return value === 0 ? 0 : value;
  if (Array.isArray(value)) return value.map(asJson);
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return Object.fromEntries(members.map(([name, member]) => [name, asJson(member)]));
}
