import * as t from "@tickpack/delta";
import { SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";

const World = t.object({
  players: t.map(t.int(), t.object({ x: t.float({ step: 0.01 }), card: t.secret(t.string()) })),
});
const sender = new SnapshotSender(World);
const connection = sender.connect({ view: { "players.card": { reveal: (player, id) => player.x >= 0 && id === 7 } } });
const receiver = new SnapshotReceiver(World);
for (let tick = 0; tick < 100; tick++) {
  sender.capture({ players: new Map([[7, { x: tick / 4, card: "♠3" }]]) });
  receiver.receive(connection.encode());
  connection.acknowledge(receiver.ack());
  const x: number | undefined = receiver.state.players.get(7)?.x;
  if (x !== tick / 4 || receiver.state.players.get(7)?.card !== "♠3") throw new Error(`Received ${x} at tick ${tick}`);
}
