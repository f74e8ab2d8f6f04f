// The small game that most cases play.
import * as t from "@tickpack/delta";
import { below, type Random, seeded } from "../delta/_testing/random.ts";
import type { Value } from "./_json.ts";

export const PLAYER = {
  at: t.vec2({ step: 0.01 }),
  health: t.int({ min: 0, max: 100 }),
  name: t.string(),
};

export const Arena: t.AnyType = t.object({
  time: t.int(),
  players: t.map(t.int(), t.object(PLAYER)),
  news: t.string(),
});

/** Players who walk, rest, get hurt, leave and join. Each call gives the next state, and shares no object with the last. */
export function arena(size: number, seed = 1): () => Value {
  const random = seeded(seed), players = new Map<number, Value>();
  let time = 0, nextId = 0;
  return () => {
    if (time > 0 && random() < 0.15) players.delete([...players.keys()][below(random, size)]);
    while (players.size < size) {
      const at = { x: below(random, 200), y: below(random, 200) };
      players.set(nextId, { at, speed: speedOf(random), health: 100, name: `p${nextId++ % 7}` });
    }
    for (const player of players.values()) {
      if (random() < 0.15) player.speed = speedOf(random);
      if (random() < 0.05) player.health = below(random, 101);
      player.at = { x: player.at.x + player.speed, y: player.at.y - player.speed / 2 };
    }
    return structuredClone({ time: time++, players, news: `Round ${time >> 4} has begun` });
  };
}

function speedOf(random: Random): number {
  return random() < 0.4 ? 0 : random() * 2 - 1;
}
