/**
 * The check of options that tickpack's own packages share. It is no public API, and may change in any release.
 *
 * @module
 */

/** Refuses what is no object of options, and an option that is none of `names`, as a misspelt one would set nothing. */
export function checkOptions<Options>(options: Options, names: readonly string[], caller: string): Options {
  if (typeof options !== "object" || !options) {
    throw new TypeError(
      `Cannot call ${caller}: expected an object of options, got ${options === null ? null : typeof options}`,
    );
  }
  for (const name of Object.keys(options)) {
    if (names.includes(name)) continue;
    throw new TypeError(`Cannot call ${caller} with the option ${JSON.stringify(name)}: expected ${names.join(", ")}`);
  }
  return options;
}
