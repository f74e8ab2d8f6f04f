import { measureRoom } from "./_room.ts";
import { formatTable } from "./_table.ts";

/** Without a view each lossy connection mirrors every entity, so 200 of them to 100,000 would take about 7 GB. */
const MAX_MIRRORED = 2_000_000;

export function print(): void {
  const rows: string[][] = [];
  // The first room also warms the code up.
  for (const [i, entities] of [1000, 100, 1000, 10_000, 100_000].entries()) {
    for (const moving of [0.01, 1]) {
      for (const [ordered, connections] of [[true, 1], [true, 200], [false, 1], [false, 200]] as const) {
        const mirrored = entities * (ordered ? 1 : connections);
        if (mirrored > MAX_MIRRORED || !i && connections > 1) continue;
        const ticks = Math.max(mirrored > 200_000 ? 30 : 100, Math.min(400, 2 * Math.round(2e6 / mirrored)));
        const room = measureRoom({
          entities,
          moving,
          connections,
          ticks,
          areAlike: true,
          options: () => ({ ordered }),
        });
        if (!i) continue;
        rows.push([
          `${connections} ${ordered ? "ordered" : "lossy"}`,
          entities.toLocaleString("en"),
          `${moving * 100}%`,
          ...[room.sendMs, room.receiveMs].map((ms) => ms.toFixed(3)),
          room.packetBytes.toFixed(0),
          ...[room.allocatedBytes, room.heldBytes].map((bytes) => (bytes / 1000 / connections).toFixed(1)),
        ]);
      }
    }
  }
  const header = [
    "Connections",
    "Entities",
    "Moving",
    "Send, ms",
    "Receive, ms",
    "Packet, B",
    "Garbage, kB",
    "Held, kB",
  ];
  console.log(
    `A tick of snapshots. Garbage and memory are the sender's, per connection.\n\n${formatTable(header, rows)}\n`,
  );
}
