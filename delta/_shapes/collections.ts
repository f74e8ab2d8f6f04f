import { shapeOf } from "../_core/codec.ts";
import { refuseDefinition } from "../_core/errors.ts";
import { containerOf, type ContainerOptions } from "../_core/limits.ts";
import type { AnyType, MapShape } from "../_core/shape.ts";
import type { Define, Outline } from "./outline.ts";
import { forbidSecrets } from "./secrets.ts";
import { stringShape } from "./sequences.ts";

type Options = ContainerOptions<object>;

export function listShape(element: AnyType, options: Options = {}): Outline<"list"> {
  return { kind: "list", element, ...containerOf(options, "array") };
}

export function mapShape(
  key: AnyType,
  element: AnyType,
  options: Options = {},
  container: MapShape["container"] = "map",
): Outline<"map"> {
  const settings = containerOf(options, container), hasPlainKeys = !!shapeOf(key).sortable;
  // An element that is no type is refused before it is searched.
  shapeOf(element);
  forbidSecrets(key);
  if (!hasPlainKeys) forbidSecrets(element);
  return { kind: "map", key, element, container, hasPlainKeys, ...settings };
}

export function recordShape(define: Define<Outline<"string">>, element: AnyType, options?: Options): Outline<"map"> {
  return mapShape(define(stringShape()), element, options, "record");
}

export function setShape(define: Define<Outline<"constant">>, element: AnyType, options?: Options): Outline<"map"> {
  return mapShape(element, define({ kind: "constant", value: null }), options, "set");
}

export function entitiesShape(
  define: Define<Outline<"struct">>,
  entity: AnyType,
  keyField: string,
  options: Options,
): Outline<"map"> {
  const whole = shapeOf(entity);
  if (whole.kind !== "struct" || whole.form === "tuple") {
    refuseDefinition(whole.kind, "entities to be made by object()");
  }
  const key = whole.types[whole.keys.indexOf(keyField)];
  if (!key?.shape.sortable) {
    refuseDefinition(keyField, "key to name an int without clamp, or a string, bigint or enum field");
  }
  const isKept = (_: unknown, i: number) => whole.keys[i] !== keyField;
  // A strict entity still accepts its key, so the element must not be made strict anew.
  const element = define({
    ...whole,
    form: undefined,
    keys: whole.keys.filter(isKept),
    types: whole.types.filter(isKept),
  });
  return { ...mapShape(key, element, options, "entities"), keyField, entity };
}
