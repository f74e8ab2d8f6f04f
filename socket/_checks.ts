import { checkOptions } from "@tickpack/bitstream/options";

/** Refuses a misspelt option, and a handler that is no function, which would otherwise fail only when it is needed. */
export function checkHandlers<Options extends object>(options: Options, names: string[], caller: string): Options {
  for (const [name, value] of Object.entries(checkOptions(options, names, caller))) {
    if (!/^on[A-Z]/.test(name) || value === undefined || typeof value === "function") continue;
    throw new TypeError(`Cannot call ${caller}: expected ${name} to be a function, got ${typeof value}`);
  }
  return options;
}
