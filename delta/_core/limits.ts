import type { BitReader } from "@tickpack/bitstream";
import { checkOptions } from "@tickpack/bitstream/options";
import type { Context } from "./context.ts";
import { readCount } from "./count.ts";
import { refuse, refuseBytes, refuseDefinition } from "./errors.ts";

export const DEFAULT_MAX_LENGTH = 1 << 22;
export const DEFAULT_MAX_DEPTH = 256;

/** The highest that a limit can be set, so that every count has a code. */
export const HIGHEST_LIMIT = 1 << 28;

/** Options of every type that has a length. */
export interface LengthOptions {
  /** The most elements, entries, bytes or UTF-16 units that a value may have. The default is 4,194,304. */
  maxLength?: number;
}

/** Options of the collections that a read can fill. */
export interface ContainerOptions<Container> extends LengthOptions {
  /** Makes the empty container that a read fills, such as `() => reactive(new Map())` in Vue. */
  create?: () => Container;
}

export function checkLimit(limit: number, name: string): number {
  if (Number.isInteger(limit) && limit >= 0 && limit <= HIGHEST_LIMIT) return limit;
  refuseDefinition(limit, `${name} to be an integer from 0 to ${HIGHEST_LIMIT}`);
}

export function maxLengthOf(options: LengthOptions, caller: string): number {
  const { maxLength = DEFAULT_MAX_LENGTH } = checkOptions(options, ["maxLength"], caller);
  return checkLimit(maxLength, "maxLength");
}

/** The options of a collection, checked. */
export function containerOf<Container>(
  options: ContainerOptions<Container>,
  caller: string,
): { maxLength: number; create?: () => Container } {
  const { maxLength, create } = checkOptions(options, ["maxLength", "create"], caller);
  if (create !== undefined && typeof create !== "function") refuseDefinition(create, "create to be a function");
  return { maxLength: maxLengthOf({ maxLength }, caller), create };
}

/** With a reader the fault lies in the bytes, and otherwise in the value. */
export function checkLength(length: number, maxLength: number, reader?: BitReader): void {
  if (length <= maxLength) return;
  if (reader) refuseBytes(reader, "over-limit", `Expected a length of at most ${maxLength}, got ${length}`);
  refuse(length, `a length of at most ${maxLength}`, "Shorten it or raise maxLength");
}

/** Counts items toward the total size of the message. */
export function spend(context: Context, count: number, reader?: BitReader): void {
  if ((context.room -= count) >= 0) return;
  if (reader) refuseBytes(reader, "over-limit", "The message is above its total size limit");
  refuse(-context.room, "no items above the total size limit", "Send less or raise it with withMaxSize");
}

/** Reads how many items follow. Each takes a bit at least, so a false count is refused before any allocation. */
export function readLength(reader: BitReader, maxLength: number, context: Context): number {
  const length = readCount(reader, maxLength, "over-limit");
  if (length > reader.bitsLeft) {
    refuseBytes(reader, "too-short", `Expected ${length} items, got ${reader.bitsLeft} bits`);
  }
  spend(context, length, reader);
  return length;
}

/** Goes one level deeper into a recursive type. */
export function enter(context: Context, maxDepth: number, reader?: BitReader): void {
  if (++context.depth <= maxDepth) return;
  if (reader) refuseBytes(reader, "over-limit", `Expected at most ${maxDepth} levels`);
  refuse(context.depth, `at most ${maxDepth} levels`, "If the value is cyclic, break the cycle; else raise maxDepth");
}
