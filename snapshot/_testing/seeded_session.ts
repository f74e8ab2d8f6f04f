import { mix } from "../_model/mix.ts";

/** Runs `connect` so that the session of its connection follows from the seed, and so do the bytes of its packets. */
export function withSeededSession<T>(seed: number, connect: () => T): T {
  const { getRandomValues } = crypto;
  crypto.getRandomValues = ((words: Uint32Array) => words.fill(mix(1, seed))) as typeof getRandomValues;
  try {
    return connect();
  } finally {
    crypto.getRandomValues = getRandomValues;
  }
}
