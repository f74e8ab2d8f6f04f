import { measureRoom } from "./_room.ts";
import { formatTable } from "./_table.ts";

const ENTITIES = 10_000, CONNECTIONS = 200, SEEN = 200;

/** Each client sees its own stretch of entities. The stretch moves on by one every few ticks, as an index's would. */
function walkingKeys(client: number, period: number): () => Set<number> {
  let first = client * 47, calls = client;
  const keys = new Set(Array.from({ length: SEEN }, (_, i) => first + i));
  return () => {
    if (++calls % period === 0) keys.add((first + SEEN) % ENTITIES).delete(first++ % ENTITIES);
    return keys;
  };
}

export function print(): void {
  const views = {
    "keys": (client: number) => ({ keys: walkingKeys(client, 10) }),
    "keys, with priority": (client: number) => ({
      keys: walkingKeys(client, 10),
      priority: (_: unknown, id: number) => id % 5,
    }),
    "a predicate": (client: number) => ({ visible: (_: unknown, id: number) => id - client * 47 >>> 0 < SEEN }),
  };
  const rooms = [
    ...Object.entries(views).map(([name, view]) => [name, view, 1100] as const),
    ["keys", views.keys, 100] as const,
  ];
  const rows = rooms.map(([name, view, maxBytes]) => {
    const options = (client: number) => ({ maxBytes, view: { units: view(client) } });
    const room = measureRoom({
      entities: ENTITIES,
      moving: 0.2,
      connections: CONNECTIONS,
      ticks: 240,
      areAlike: false,
      options,
    });
    return [
      name,
      `${maxBytes}`,
      room.sendMs.toFixed(1),
      room.packetBytes.toFixed(0),
      (room.heldBytes / 1e6).toFixed(0),
    ];
  });
  console.log("10,000 entities, a fifth of them moving, and 200 lossy connections that each see 200.\n");
  console.log(`${formatTable(["View by", "maxBytes", "Tick, ms", "Packet, B", "Held, MB"], rows)}\n`);
}
