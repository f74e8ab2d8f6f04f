import { PackError } from "@tickpack/delta";
import type { Key } from "@tickpack/delta/shape";
import { MISFIT } from "../_model/game_map.ts";

/** Lets `check`, which goes through the type, say what is wrong with an object and where in it. */
export function explained(error: unknown, check: () => void): unknown {
  try {
    if (error === MISFIT || error instanceof PackError) check();
    return error;
  } catch (explanation) {
    return explanation;
  }
}

/** The same error, with these keys at the start of its path. */
export function withPath(keys: Key[], error: unknown): unknown {
  if (!(error instanceof PackError)) return error;
  return new PackError(error.problem, [...keys, ...error.path], "cause" in error ? { cause: error.cause } : {});
}
