import { Client } from "@colyseus/sdk";
import { SnapshotReceiver } from "@tickpack/snapshot";
import { RESYNC, SNAPSHOT, World } from "./protocol.ts";

export async function joinArena(url: string) {
  const room = await new Client(url).joinOrCreate("arena");
  const receiver = new SnapshotReceiver(World);
  room.onMessage(SNAPSHOT, (packet: Uint8Array) => {
    receiver.receive(packet);
    // Packets go missing only across a reconnection.
    if (receiver.needsResync) room.send(RESYNC);
  });
  return { room, receiver };
}
