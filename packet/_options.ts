import { checkOptions } from "@tickpack/bitstream/options";

/** Refuses a misspelt option of one call. What is no object passes, such as the index from `packets.map(decode)`. */
export function checkCallOptions(options: unknown, names: readonly string[], caller: string): void {
  if (typeof options === "object" && options) checkOptions(options, names, caller);
}
