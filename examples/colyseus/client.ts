import { Client } from "@colyseus/sdk";
import { SnapshotReceiver } from "@tickpack/snapshot";
import { fromColyseusRoom, SocketClient } from "@tickpack/socket";
import { TICKPACK, World } from "./protocol.ts";

export async function joinArena(url: string) {
  const room = await new Client(url).joinOrCreate("arena");
  const receiver = new SnapshotReceiver(World);
  return { room, receiver, client: new SocketClient(fromColyseusRoom(room, TICKPACK), receiver) };
}
