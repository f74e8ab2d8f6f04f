import { createSocket } from "node:dgram";
import { once } from "node:events";
import type { Transport } from "@tickpack/socket";

/** A UDP socket on loopback that drops a share of what it sends. */
export async function openSocket(loss: number) {
  const socket = createSocket("udp4");
  await once(socket.bind(0, "127.0.0.1"), "listening");
  const sent = { packets: 0, dropped: 0, bytes: 0, largest: 0 };
  return {
    sent,
    port: socket.address().port,
    transportTo: (port: number): Transport => ({
      ordered: false,
      listen: (onMessage) => socket.on("message", (bytes, from) => from.port === port && onMessage(bytes)),
      send(bytes) {
        sent.packets++;
        sent.bytes += bytes.length;
        sent.largest = Math.max(sent.largest, bytes.length);
        if (Math.random() < loss) sent.dropped++;
        else socket.send(bytes, port, "127.0.0.1");
      },
    }),
    [Symbol.dispose]: () => void socket.close(),
  };
}
