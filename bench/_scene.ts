import { crowd, type World } from "./_crowd.ts";

/** Each client sees this many units, and one of them is exchanged for another this often. */
const SEEN = 200, TICKS_PER_EXCHANGE = 10;

/** What one client sees: a stretch of ids that moves on, as the answer of a spatial index would. */
export interface Sight {
  keys: Set<number>;
  /** The ids that the last step has brought into it and taken out, if any. */
  entered?: number;
  left?: number;
}

/** A crowd and its onlookers. Without any, one client sees everything. */
export interface Scene {
  state: World;
  /** The ids of the units that each step moves. */
  moving: number[];
  sights: Sight[];
  step(): void;
}

/** Does a server's work for the scene's last step, and gives each client's packet. */
export type Room = () => Uint8Array[];

export function sceneOf(entities: number, share: number, clients: number): Scene {
  const { state, moving, step: walk } = crowd(entities, share), spacing = Math.floor(entities / (clients + 1));
  const sights: Sight[] = Array.from({ length: clients }, (_, client) => ({
    keys: new Set(Array.from({ length: SEEN }, (_, i) => (client * spacing + i) % entities)),
  }));
  let tick = 0;
  function step(): void {
    walk();
    tick++;
    sights.forEach((sight, client) => {
      const [first] = sight.keys, isDue = (tick + client) % TICKS_PER_EXCHANGE === 0;
      [sight.left, sight.entered] = isDue ? [first, (first + SEEN) % entities] : [];
      if (isDue) sight.keys.add(sight.entered!).delete(first);
    });
  }
  return { state, moving, sights, step };
}
