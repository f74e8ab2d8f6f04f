import type { BytesShape } from "@tickpack/delta/shape";
import type { Field } from "./layout.ts";
import { Collection, type MapKey, NO_PARTS, rowValue, Shell, Value } from "./value.ts";

/** A plain key is its own name. Any other is named by a text that equal keys share, and that is never sent. */
export function mapKeyOf(map: Field, value: Value): MapKey {
  if (!map.hasPlainKeys) return { value, name: textOf(value) };
  const { layout, codes, parts: [part] } = value;
  if (layout.width) return { value, name: layout.row.dequantize(codes, NO_PARTS) };
  return { value, name: typeof part === "string" ? part : (layout.type.shape as BytesShape).fromBytes(part as never) };
}

/** The value of a plain key, or undefined if it does not fit the type. */
export function valueOfKey({ keyLayout }: Field, key: unknown): Value | undefined {
  const layout = keyLayout!, { shape } = layout.type;
  if (layout.width) {
    const codes = layout.row.quantize(key, layout.zeros, NO_PARTS);
    return codes === false ? undefined : rowValue(layout, codes ?? layout.zeros);
  }
  if (shape.kind === "string" && (typeof key !== "string" || key.length > shape.maxLength)) return;
  const part = shape.kind === "bytes" ? shape.toBytes(key) : (key as string).toWellFormed();
  return new Value(layout.zeros, new Shell(layout, [part], part.length, 0, undefined));
}

/** What an entity adds to the size of its table. */
export function sizeOfEntity(key: unknown, value: Value | undefined): number {
  if (value === undefined) return 0;
  return value.size + (key === undefined ? 0 : typeof key === "string" ? 1 + key.length : 1);
}

function textOf({ layout, codes, parts, key }: Value): string {
  const texts = layout.codedFields.map(({ kind, index, layouts }) => {
    const part = parts[index];
    if (part instanceof Value) return layouts.indexOf(part.layout) + textOf(part);
    if (!(part instanceof Collection)) return `${part!.length}:${part}`;
    const items = part.items.map(textOf);
    return `${part.length}[${kind === "map" ? items.sort() : items}]`;
  });
  return `(${key ? textOf(key.value) : ""}${codes};${texts})`;
}
