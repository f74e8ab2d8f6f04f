import { below, pick, type Random } from "./random.ts";

/** Bytes that a decoder must survive: random ones, or valid ones that are cut, extended or changed. */
export function damage(valid: Uint8Array, random: Random): Uint8Array {
  const noise = (length: number) =>
    Uint8Array.from({ length }, () => pick(random, [0, 0xff, below(random, 256), below(random, 256)]));
  const bytes = valid.slice();
  switch (below(random, 5)) {
    case 0:
      return noise(below(random, 64));
    case 1:
      return bytes.subarray(0, below(random, bytes.length));
    case 2:
      return Uint8Array.from([...bytes.subarray(0, below(random, bytes.length + 1)), ...noise(1 + below(random, 16))]);
    case 3:
      bytes[below(random, bytes.length)] = below(random, 256);
      return bytes;
    default:
      for (let flips = 1 + below(random, 3); flips; flips--) {
        bytes[below(random, bytes.length)] ^= 1 << below(random, 8);
      }
      return bytes;
  }
}

/** JSON data with one part changed, added or replaced, by junk or by one of `others`. */
export function mutate(value: unknown, random: Random, others: unknown[]): unknown {
  const junk = [null, true, -1, 0, 0.5, 3, 2 ** 28, 1e300, "", "__proto__", [], {}, ...others];
  if (typeof value !== "object" || !value || random() < 0.2) return pick(random, junk);
  if (Array.isArray(value)) {
    const index = below(random, value.length);
    return value.toSpliced(index, below(random, 2), mutate(value[index], random, others));
  }
  const name = pick(random, ["maxSize", "step", "layout", ...Array(6).fill(Object.keys(value)).flat()]);
  return { ...value, [name]: mutate((value as Record<string, unknown>)[name], random, others) };
}
