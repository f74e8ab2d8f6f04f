import { eitherShape } from "../_shapes/choices.ts";
import type { AnyType } from "../_core/shape.ts";
import { eitherType } from "../types/either.ts";
import { enumeration } from "../types/enum.ts";

/** A vocabulary has at most this many words, of at most this length. */
const MAX_WORDS = 64, MAX_WORD_LENGTH = 32;
/** The samples come back to each of its words at least this often, on average. */
const MIN_RETURNS = 2;

/**
 * Strings that keep coming back to a few words, such as the phases of a turn, travel as an index among those. Any other
 * string still travels as `text`.
 */
export function withVocabulary(text: AnyType, samples: string[]): AnyType {
  const words = new Set(samples), runs = samples.filter((sample, i) => sample !== samples[i - 1]).length;
  if (words.size > MAX_WORDS || runs - words.size < MIN_RETURNS * words.size) return text;
  if ([...words].some((word) => word.length > MAX_WORD_LENGTH)) return text;
  return eitherType(eitherShape([enumeration([...words].sort()), text]), (value) => words.has(value as string) ? 0 : 1);
}
