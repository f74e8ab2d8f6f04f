import type { Bytes, Transport } from "../transport.ts";

/** A stream that takes datagrams. */
export interface DatagramSink {
  /** Locks the stream. */
  getWriter(): { write(bytes: Bytes): Promise<unknown> };
}

/** A `WebTransport` session. */
export interface WebTransportLike {
  /** Its datagrams. Older runtimes have `writable` in place of `createWritable`. */
  readonly datagrams: {
    readonly maxDatagramSize?: number;
    readonly readable: { getReader(): { read(): Promise<{ done: boolean; value?: unknown }> } };
    readonly writable?: DatagramSink;
    createWritable?(): DatagramSink;
  };
  /** Settles when the session ends. */
  readonly closed: Promise<unknown>;
  /** Ends the session. */
  close(): unknown;
}

/** A lossy transport over the datagrams of a session that is `ready`. Its streams are left to the game. */
export function fromWebTransport(session: WebTransportLike): Transport {
  const datagrams = session?.datagrams;
  if (!datagrams) throw new TypeError("Cannot call fromWebTransport: expected a WebTransport session that is ready");
  const writer = (datagrams.createWritable?.() ?? datagrams.writable!).getWriter();
  let bufferedBytes = 0;
  return {
    ordered: false,
    // It follows the path, and a larger datagram vanishes without an error.
    get maxBytes() {
      return datagrams.maxDatagramSize || undefined;
    },
    send(bytes) {
      const { length } = bytes, settle = () => bufferedBytes -= length;
      bufferedBytes += length;
      writer.write(bytes).then(settle, settle);
    },
    bufferedBytes: () => bufferedBytes,
    listen(onMessage, onClose) {
      const reader = datagrams.readable.getReader();
      // The next read starts first, so that an error in the game's handler does not end the reading.
      const read = (): unknown => reader.read().then(({ done, value }) => done || (read(), onMessage(value)), onClose);
      read();
      session.closed.then(onClose, onClose);
    },
    close() {
      try {
        session.close();
      } catch {
        // Some runtimes throw if the session has already ended.
      }
    },
  };
}
