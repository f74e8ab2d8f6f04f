import { constants, createDeflateRaw } from "node:zlib";

/** WebSocket leaves out the marker that ends each flushed message. */
const FLUSH_MARKER_BYTES = 4;

/** The mean size of packets under WebSocket's permessage-deflate, whose window lasts from one message to the next. */
export async function meanDeflatedSize(packets: readonly Uint8Array[]): Promise<number> {
  const stream = createDeflateRaw();
  let bytes = 0;
  stream.on("data", (chunk: Uint8Array) => bytes += chunk.length);
  // An empty patch is not sent.
  const sent = packets.filter(({ length }) => length > 0);
  for (const packet of sent) {
    stream.write(packet);
    await new Promise<void>((resolve) => stream.flush(constants.Z_SYNC_FLUSH, resolve));
  }
  await new Promise((resolve) => stream.on("end", resolve).end());
  return (bytes - sent.length * FLUSH_MARKER_BYTES) / packets.length;
}
