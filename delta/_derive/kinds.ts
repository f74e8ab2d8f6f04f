import { isBuiltin, isList, isMap, isPlainObject, isSet } from "../_core/collections.ts";
import { isObject } from "../_core/keys.ts";
import { BUILTINS } from "../_shapes/builtins.ts";
import { packerOf, type Packers } from "./packers.ts";

/** Samples of one kind get one type: a primitive's name, a built-in container's, or the prototype of an instance. */
export function kindOf(value: unknown, packers?: Packers): unknown {
  if (!isObject(value)) return typeof value;
  if (isPlainObject(value)) return "object";
  const prototype = Object.getPrototypeOf(value);
  if (packerOf(value, packers)) return prototype;
  if (isList(value)) return "array";
  // A collection from another realm or a store arrives as a native one, and both must be of one kind.
  const native = nativeClassOf(value);
  return native && !(prototype instanceof native) ? native.prototype : prototype;
}

function nativeClassOf(value: object): (new (...parameters: never[]) => unknown) | undefined {
  if (isMap(value)) return Map;
  if (isSet(value)) return Set;
  if (ArrayBuffer.isView(value)) return BUILTINS.find((of) => isBuiltin(value, of));
  return isBuiltin(value, Date) ? Date : undefined;
}
