import { DEFAULT_MAX_LENGTH } from "../_core/limits.ts";
import type { NumericShape, Shape } from "../_core/shape.ts";
import { bigintShape } from "../_shapes/bigint.ts";
import type { Outline } from "../_shapes/outline.ts";
import { type Place, refuse } from "./place.ts";

/** The sender's codes, in the receiver's layout and class. */
export function adaptNumeric(sent: Shape & NumericShape, own: Shape | undefined, place: Place): Outline {
  if (own?.kind !== "numeric") return sent;
  if (!quantizerOf(sent)) return { ...sent, parts: own.parts, create: own.create };
  // A description holds no code, so only the receiver's copy of a user's quantizer knows what the codes mean.
  return quantizerOf(sent) === quantizerOf(own)
    ? own
    : refuse(place, "the sender has a quantizer that the receiver lacks");
}

function quantizerOf({ description }: Shape): string | undefined {
  return JSON.stringify((description as { quantizer?: object }).quantizer);
}

/** Strings and bytes of one kind all travel alike, so the receiver's own shape serves, with its limit and decoder. */
export function adaptSequence(sent: Outline<"string" | "bytes">, own: Shape | undefined): Outline {
  return own ?? (sent.description?.kind === "bigint" ? bigintShape() : { ...sent, maxLength: DEFAULT_MAX_LENGTH });
}
