import type { BitReader, BitWriter } from "@tickpack/bitstream";
import type { Context } from "../_core/context.ts";
import { refuseBytes } from "../_core/errors.ts";

/** Notes a string that now stands in the message. */
export function remember(text: string, context: Context): void {
  if (!text || context.standalone) return;
  const index = (context.strings ??= []).push(text) - 1;
  context.indices?.set(text, index);
}

/** Whether the string stands in the message or its baseline. */
export function isKnown(text: string, context: Context): boolean {
  return !!text && (indexInMessage(text, context) >= 0 || context.baseline.length > 0 && inBaseline(context).has(text));
}

/** Writes a well-formed string: as an index if it is known, and otherwise in full. */
export function writeText(writer: BitWriter, text: string, context: Context): void {
  const known = isKnown(text, context);
  if (mayRepeat(context)) writer.writeBool(known);
  if (known) {
    const index = indexInMessage(text, context);
    if (context.baseline.length) writer.writeBool(index < 0);
    if (index >= 0) return writer.writeBounded(index, 0, context.strings!.length - 1);
    writer.writeBounded(inBaseline(context).get(text)!, 0, inBaseline(context).size - 1);
  } else writer.writeString(text);
  remember(text, context);
}

export function readText(reader: BitReader, context: Context): string {
  let text;
  if (mayRepeat(context) && reader.readBool()) {
    const fromBaseline = context.baseline.length && reader.readBool();
    const strings = fromBaseline ? context.baselineStrings ??= [...inBaseline(context).keys()] : context.strings;
    if (!strings?.length) refuseBytes(reader, "out-of-range", "Expected a new string, as none is known");
    text = strings[reader.readBounded(0, strings.length - 1)];
    if (!fromBaseline) return text;
  } else text = reader.readString();
  remember(text, context);
  return text;
}

function mayRepeat({ baseline, strings }: Context): boolean {
  return baseline.length > 0 || !!strings?.length;
}

function indexInMessage(text: string, context: Context): number {
  if (!context.strings) return -1;
  const index = (context.indices ??= new Map(context.strings.map((text, i) => [text, i]))).get(text);
  return index !== undefined && context.strings[index] === text ? index : -1;
}

function inBaseline(context: Context): Map<string, number> {
  if (!context.baselineIndices) {
    const fromTop = context.aside(true);
    fromTop.depth = 0;
    fromTop.room = Infinity;
    context.root.collect?.(context.baseline[0], context.baselineIndices = new Map(), fromTop);
  }
  return context.baselineIndices ??= new Map();
}
