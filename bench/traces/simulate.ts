import { seededRandom } from "./random.ts";
import type { Trace } from "./trace.ts";
import { arena, avatars, crowd, debris, type World } from "./worlds.ts";

export const WORLDS: readonly World[] = [arena, crowd, debris, avatars];

/** Records a simulated world. The same arguments give the same trace on every engine. */
export function simulate({ name, hz, fields, start }: World, ticks = 600, seed = 1): Trace {
  const step = start(seededRandom(seed), 1 / hz);
  return { name, credit: `simulated, seed ${seed}`, hz, fields, frames: Array.from({ length: ticks }, step) };
}
