import type { Description } from "../_core/description.ts";
import { messageOf, refuseDefinition } from "../_core/errors.ts";
import { isPlainObject } from "../_core/collections.ts";
import type { AnyType, Key, Type } from "../_core/shape.ts";
import { looseNumber } from "../_numbers/loose_number.ts";
import { structType } from "../_rows/struct.ts";
import { angle } from "../types/angle.ts";
import { any } from "../types/any.ts";
import { array } from "../types/array.ts";
import { bigint } from "../types/bigint.ts";
import { builtins } from "../types/builtins.ts";
import { bytes } from "../types/bytes.ts";
import { bool, enumeration } from "../types/enum.ts";
import { entities } from "../types/entities.ts";
import { float } from "../types/float.ts";
import { int } from "../types/int.ts";
import { lazy } from "../types/lazy.ts";
import { float32, float64, numberKey } from "../types/lossless.ts";
import { map } from "../types/map.ts";
import { nullable, optional, secret } from "../types/optional.ts";
import { record } from "../types/record.ts";
import { set } from "../types/set.ts";
import { withMaxSize } from "../types/settings.ts";
import { strictObject } from "../types/strict_object.ts";
import { string } from "../types/string.ts";
import { tuple } from "../types/tuple.ts";
import { typedArray } from "../types/typed_array.ts";
import { literal, union } from "../types/union.ts";
import { direction, quaternion, vec2, vec3, vec4 } from "../types/vector.ts";
import { describe } from "./describe.ts";
import { checkExpansion } from "./expansion.ts";
import { checkJson, checkSame, DescriptionError } from "./json.ts";
import { codeQuantizer, customBytes, eitherByLook } from "./stand_ins.ts";

/** An `any` is some thirty types, so those with the same options are made once, and there may be only so many. */
const MAX_DYNAMIC_TYPES = 64;

/** The members of a description before they are checked, which the function that makes each type does. */
// deno-lint-ignore no-explicit-any
type Unchecked = any;
type Factory = (options: Unchecked) => AnyType;

/**
 * The type that {@link describe} described. Its objects are plain ones, a custom type gives its bytes, and a quantizer
 * of the user's gives its codes. The description may come from anyone: a bad one throws `TypeError`.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * const text = JSON.stringify(t.describe(t.object({ x: t.float({ step: 0.1 }) })));
 * assert.deepEqual(t.fromDescription(JSON.parse(text)).snap({ x: 0.31 }), { x: 0.3 });
 * ```
 */
export function fromDescription(description: unknown): Type<unknown> {
  checkJson(description);
  const builder = new Builder();
  const type = builder.buildRoot(description as Description);
  checkExpansion(builder.types);
  // This finds all that no type looked at, such as an unknown member, and leaves each type one description only.
  checkSame(description, describe(type));
  return type;
}

class Builder {
  /** Every type that has been made. */
  readonly types: AnyType[] = [];
  readonly #path: Key[] = [];
  readonly #dynamicTypes = new Map<string, AnyType>();
  #definitions: AnyType[] = [];

  buildRoot(root: Description): AnyType {
    try {
      const type = this.#build(root);
      this.#definitions = this.#buildEach("definitions", root.definitions ?? []);
      // A lazy type checks its target when that is first asked for.
      for (const { shape } of this.types) if (shape.kind === "lazy") shape.resolve();
      return type;
    } catch (error) {
      throw new DescriptionError(this.#path, messageOf(error).replace(/^Cannot define the type: /, ""));
    }
  }

  /** After an error the path stays as it is, and so leads to the fault. */
  #build(description: Unchecked, ...keys: Key[]): AnyType {
    this.#path.push(...keys);
    if (!isPlainObject(description as unknown)) refuseDefinition(description, "an object with a kind");
    const { kind, maxSize, definitions: _, ...members } = description;
    const plain = this.#make(kind, members);
    const type = maxSize === undefined ? plain : withMaxSize(plain, maxSize);
    this.#path.length -= keys.length;
    this.types.push(type);
    return type;
  }

  #buildEach(name: string, list: unknown): AnyType[] {
    return listOf(name, list).map((description, i) => this.#build(description, name, i));
  }

  /** The fields of an object, or the variants of a union. */
  #buildNamed(listName: string, list: unknown): Map<string, AnyType> {
    const types = new Map<string, AnyType>();
    listOf(listName, list).forEach((entry, i) => {
      const name = entry?.name;
      if (typeof name !== "string" || types.has(name)) refuseDefinition(name, `a new name for each of the ${listName}`);
      types.set(name, this.#build(entry.type, listName, i, "type"));
    });
    return types;
  }

  #make(kind: Description["kind"], members: Unchecked): AnyType {
    const part = (name: string) => this.#build(members[name], name);
    const { maxLength, maxDepth, step } = members;
    switch (kind) {
      case "bool":
      case "float32":
      case "float64":
        return { bool, float32, float64 }[kind]();
      case "int":
      case "bigint":
      case "angle":
      case "quaternion":
      case "direction":
      case "string":
        return ({ int, bigint, angle, quaternion, direction, string }[kind] as Factory)(members);
      case "float":
      case "vec2":
      case "vec3":
      case "vec4": {
        const options = members.quantizer ? { ...members, quantizer: codeQuantizer(members.quantizer) } : members;
        return ({ float, vec2, vec3, vec4 }[kind] as Factory)(options);
      }
      case "number":
        return members.sortable ? numberKey() : looseNumber(step);
      case "enum":
        return enumeration(members.values);
      case "literal":
        return literal(members.value);
      case "bytes":
        return members.custom === undefined ? bytes(members) : customBytes(members.custom);
      case "typedArray": {
        const [of] = builtinNamed(members.class);
        return typedArray(of as never, { element: part("element"), length: members.length, maxLength });
      }
      case "builtin": {
        const [, make] = builtinNamed(members.class);
        return make();
      }
      case "object": {
        const fields = this.#buildNamed("fields", members.fields);
        const keys = [...fields.keys()], types = [...fields.values()];
        if (members.strict) return strictObject(keys, types, Object.prototype);
        return structType({ kind: "struct", keys, types, composite: !!members.composite });
      }
      case "tuple":
        return tuple(this.#buildEach("elements", members.elements));
      case "optional":
      case "nullable":
      case "secret":
        return { optional, nullable, secret }[kind](part("type"));
      case "union":
        return union(members.tag, Object.fromEntries(this.#buildNamed("variants", members.variants)));
      case "either":
        return eitherByLook(this.#buildEach("options", members.options));
      case "array":
      case "record":
      case "set":
        return { array, record, set }[kind](part("element"), { maxLength });
      case "map":
        return map(part("key"), part("element"), { maxLength });
      case "entities":
        return entities(part("element"), { key: members.keyField, maxLength });
      case "lazy":
        return lazy(() => this.#definition(members.definition), { maxDepth });
      case "any":
        return this.#dynamicType(step, maxDepth);
      default:
        refuseDefinition(kind, "a known kind");
    }
  }

  #definition(index: number): AnyType {
    return Number.isInteger(index) && this.#definitions[index] || refuseDefinition(index, "the index of a definition");
  }

  #dynamicType(step?: number, maxDepth?: number): AnyType {
    const options = JSON.stringify([step, maxDepth]);
    const type = this.#dynamicTypes.get(options) ?? any({ step, maxDepth });
    const { size } = this.#dynamicTypes.set(options, type);
    if (size > MAX_DYNAMIC_TYPES) refuseDefinition(size, `at most ${MAX_DYNAMIC_TYPES} different options for any`);
    return type;
  }
}

function listOf(name: string, list: unknown): Unchecked[] {
  return Array.isArray(list) ? list : refuseDefinition(list, `${name} to be an array`);
}

function builtinNamed(name: unknown): ReturnType<typeof builtins>[number] {
  return builtins().find(([of]) => of.name === name) ?? refuseDefinition(name, "the name of a built-in class");
}
