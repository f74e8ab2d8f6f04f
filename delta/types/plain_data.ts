import { choiceCodec } from "../_core/choice.ts";
import { isBuiltin, isList, isMap, isPlainObject, isSet } from "../_core/collections.ts";
import { constantType } from "../_core/constant.ts";
import { refuse } from "../_core/errors.ts";
import type { AnyType } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";
import { BUILTINS } from "../_shapes/builtins.ts";
import type { NumericDefinition } from "../_shapes/numeric.ts";
import type { Outline } from "../_shapes/outline.ts";
import { listType } from "./array.ts";
import { bigintType } from "./bigint.ts";
import { bytesType } from "./bytes.ts";
import { convertedType } from "./converted.ts";
import { enumType } from "./enum.ts";
import { lazyType } from "./lazy.ts";
import { mapType } from "./map.ts";
import { numberType } from "./number.ts";
import { recordType } from "./record.ts";
import { scalarType } from "./scalar.ts";
import { setType } from "./set.ts";
import { stringType } from "./string.ts";
import { typedArrayType } from "./typed_array.ts";

/** Gives its codec to `any`, or to an outline of a kind that `any` is made of. */
export function plainDataType(outline: Outline): AnyType {
  switch (outline.kind) {
    case "numeric": {
      const make = outline.values ? enumType : outline.description!.kind === "number" ? numberType : scalarType;
      return make(outline as NumericDefinition);
    }
    case "constant":
      return constantType(outline);
    case "string":
      return stringType(outline);
    case "bytes":
      return outline.sortable ? bigintType(outline) : bytesType(outline);
    case "list":
      return listType(outline);
    case "map":
      return (outline.container === "set" ? setType : outline.container === "record" ? recordType : mapType)(outline);
    case "typedArray":
      return typedArrayType(outline, outline.minLength === outline.maxLength);
    case "converted":
      return convertedType(outline);
    case "lazy":
      return lazyType(outline);
    default:
      return defineType(choiceCodec({ ...outline as Outline<"choice">, indexOf }, explain));
  }
}

/** The option of `any` that takes a value, or -1. */
function indexOf(value: unknown): number {
  if (typeof value === "number") return 3;
  if (typeof value === "string") return 4;
  if (typeof value === "boolean") return 2;
  if (typeof value === "bigint") return 5;
  if (value === undefined) return 0;
  if (value === null) return 1;
  if (Array.isArray(value)) return 6;
  if (isPlainObject(value)) return 7;
  if (isMap(value)) return 8;
  if (isSet(value)) return 9;
  const index = BUILTINS.findIndex((of) => isBuiltin(value, of));
  return index >= 0 ? 10 + index : isList(value) ? 6 : -1;
}

function explain(value: unknown): never {
  refuse(value, "plain data", "Give its class a type with object() or custom(), which auto() takes as packers");
}
