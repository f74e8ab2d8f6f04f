import { isPlainObject } from "../_core/collections.ts";
import type { Description } from "../_core/description.ts";
import { messageOf, refuseDefinition } from "../_core/errors.ts";
import { checkLimit } from "../_core/limits.ts";
import type { AnyType, Key } from "../_core/shape.ts";
import { angleShape } from "../_shapes/angle.ts";
import { defineAny } from "../_shapes/any.ts";
import { bigintShape } from "../_shapes/bigint.ts";
import { builtinNamed, builtinShape } from "../_shapes/builtins.ts";
import { eitherShape, maybeShape, unionShape } from "../_shapes/choices.ts";
import { entitiesShape, listShape, mapShape, recordShape, setShape } from "../_shapes/collections.ts";
import { enumShape, literalShape } from "../_shapes/enum.ts";
import { gridOf } from "../_shapes/grid.ts";
import { intShape } from "../_shapes/int.ts";
import { lazyShape } from "../_shapes/lazy.ts";
import { doubleShape, float32Shape } from "../_shapes/lossless.ts";
import { numberShape } from "../_shapes/number.ts";
import type { Define, Outline } from "../_shapes/outline.ts";
import { bytesShape, stringShape } from "../_shapes/sequences.ts";
import { tupleShape } from "../_shapes/tuple.ts";
import { typedArrayShape } from "../_shapes/typed_array.ts";
import { directionShape, gridVectorShape, quaternionShape } from "../_shapes/vector.ts";
import { describe } from "./describe.ts";
import { checkExpansion } from "./expansion.ts";
import { checkJson, checkSame, DescriptionError } from "./json.ts";
import { codeQuantizer, customShape } from "./stand_ins.ts";

/** An `any` is some thirty types, so those with the same options are made once, and there may be only so many. */
const MAX_DYNAMIC_TYPES = 64;

/** The members of a description before they are checked, which the function that makes each type does. */
// deno-lint-ignore no-explicit-any
type Unchecked = any;

/** The type that a description from anyone describes, with each part made by `define`. A bad one throws `TypeError`. */
export function readDescription(root: Unchecked, define: Define): AnyType {
  /** Every type that has been made. */
  const types: AnyType[] = [];
  /** After an error the path stays as it is, and so leads to the fault. */
  const path: Key[] = [];
  const dynamicTypes = new Map<string, AnyType>();
  let definitions: AnyType[];

  function build(description: Unchecked, ...keys: Key[]): AnyType {
    path.push(...keys);
    if (!isPlainObject(description as unknown)) refuseDefinition(description, "an object with a kind");
    const { kind, maxSize, definitions: _, ...members } = description;
    const dynamic = kind === "any" ? dynamicType(members, keys[0] === "definitions" && keys[1]) : undefined;
    const outline = dynamic?.shape ?? outlineOf(kind, members);
    const type = maxSize === undefined
      ? dynamic ?? define(outline)
      : define({ ...outline, maxSize: checkLimit(maxSize, "maxSize") });
    path.length -= keys.length;
    types.push(type);
    return type;
  }

  function buildEach(name: string, list: unknown): AnyType[] {
    return listOf(name, list).map((description, i) => build(description, name, i));
  }

  /** The fields of an object, or the variants of a union. */
  function buildNamed(listName: string, list: unknown): Map<string, AnyType> {
    const named = new Map<string, AnyType>();
    listOf(listName, list).forEach((entry, i) => {
      const name = entry?.name;
      if (typeof name !== "string" || named.has(name)) refuseDefinition(name, `a new name for each of the ${listName}`);
      named.set(name, build(entry.type, listName, i, "type"));
    });
    return named;
  }

  function outlineOf(kind: Description["kind"], members: Unchecked): Outline {
    const part = (name: string) => build(members[name], name);
    const limit = { maxLength: members.maxLength };
    if (members.quantizer) members.quantizer = codeQuantizer(members.quantizer);
    switch (kind) {
      case "bool":
        return enumShape([false, true]);
      case "enum":
        return enumShape(members.values);
      case "literal":
        return literalShape(members.value);
      case "int":
        return intShape(members);
      case "float":
        return gridOf(members, 1, kind);
      case "vec2":
      case "vec3":
      case "vec4":
        return gridVectorShape(kind, members);
      case "angle":
        return angleShape(members);
      case "quaternion":
        return quaternionShape(members);
      case "direction":
        return directionShape(members);
      case "float32":
        return float32Shape();
      case "float64":
        return doubleShape(kind);
      case "number":
        return members.sortable ? doubleShape(kind, true) : numberShape(members.step);
      case "bigint":
        return bigintShape(members);
      case "string":
        return stringShape(members);
      case "bytes":
        return members.custom === undefined ? bytesShape(members) : customShape(members.custom);
      case "typedArray":
        return typedArrayShape(builtinNamed(members.class), part("element"), members);
      case "builtin":
        return builtinShape(define, builtinNamed(members.class));
      case "object": {
        const fields = buildNamed("fields", members.fields);
        const settings = members.strict ? { form: "strict" as const } : { composite: !!members.composite };
        return { kind: "struct", keys: [...fields.keys()], types: [...fields.values()], ...settings };
      }
      case "tuple":
        return tupleShape(buildEach("elements", members.elements));
      case "optional":
      case "nullable":
      case "secret":
        return maybeShape(define, kind, part("type"));
      case "union":
        return unionShape(define, members.tag, Object.fromEntries(buildNamed("variants", members.variants)));
      case "either":
        return eitherShape(buildEach("options", members.options));
      case "array":
        return listShape(part("element"), limit);
      case "record":
        return recordShape(define, part("element"), limit);
      case "set":
        return setShape(define, part("element"), limit);
      case "map":
        return mapShape(part("key"), part("element"), limit);
      case "entities":
        return entitiesShape(define, part("element"), members.keyField, limit);
      case "lazy":
        return lazyShape(() => definitionAt(members.definition), { maxDepth: members.maxDepth });
      default:
        refuseDefinition(kind, "a known kind");
    }
  }

  function definitionAt(index: number): AnyType {
    return Number.isInteger(index) && definitions[index] || refuseDefinition(index, "the index of a definition");
  }

  /** Each definition is a type of its own, even if another is alike. */
  function dynamicType({ step, maxDepth }: Unchecked, definition: Key | false): AnyType {
    const name = JSON.stringify([step, maxDepth, definition]);
    const type = dynamicTypes.get(name) ?? defineAny(define, step, maxDepth);
    const { size } = dynamicTypes.set(name, type);
    if (size > MAX_DYNAMIC_TYPES) refuseDefinition(size, `at most ${MAX_DYNAMIC_TYPES} different options for any`);
    return type;
  }

  function buildRoot(): AnyType {
    try {
      const type = build(root);
      definitions = buildEach("definitions", root.definitions ?? []);
      // A lazy type checks its target when that is first asked for.
      for (const { shape } of types) if (shape.kind === "lazy") shape.resolve();
      return type;
    } catch (error) {
      throw new DescriptionError(path, messageOf(error).replace(/^Cannot define the type: /, ""));
    }
  }

  checkJson(root);
  const type = buildRoot();
  checkExpansion(types);
  // This finds all that no type looked at, such as an unknown member, and leaves each type one description only.
  checkSame(root, describe(type));
  return type;
}

function listOf(name: string, list: unknown): Unchecked[] {
  return Array.isArray(list) ? list : refuseDefinition(list, `${name} to be an array`);
}
