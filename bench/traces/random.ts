export interface Random {
  between(min: number, max: number): number;
  chance(probability: number): boolean;
  pick<T>(options: readonly T[]): T;
}

/** A xorshift generator: the same numbers on every engine. */
export function seededRandom(seed: number): Random {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  function next(): number {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 0x100000000;
  }
  return {
    between: (min, max) => min + (max - min) * next(),
    chance: (probability) => next() < probability,
    pick: (options) => options[Math.floor(next() * options.length)],
  };
}
