// Whatever makes bytes must suit the web's APIs, which refuse an array that may be shared memory. It is never run.
/// <reference lib="dom" />
import { BitReader, BitWriter } from "@tickpack/bitstream";
import * as t from "@tickpack/delta";
import { defaultModel, saveModel } from "@tickpack/huffman";
import { defineLink, definePacket } from "@tickpack/packet";
import { SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";

export function sendAll(socket: WebSocket, channel: RTCDataChannel, buffer: Uint8Array): Blob {
  const Score = definePacket({ versions: { 1: t.int() } });
  const connection = new SnapshotSender(t.int()).connect();
  const packets = [
    new BitWriter().finish(),
    new BitReader(buffer).readBytes(1),
    saveModel(defaultModel),
    t.encodeDelta(t.int(), 0, 1),
    Score.encode(1),
    defineLink({ score: { id: 1, packet: Score } }).encode("score", 1),
    connection.encode(),
    connection.encode(buffer),
    new SnapshotReceiver(t.int()).ack(),
  ];
  for (const packet of packets) {
    socket.send(packet);
    channel.send(packet);
  }
  return new Blob(packets);
}
