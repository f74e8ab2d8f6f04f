import { once } from "node:events";
import { constants, createDeflateRaw } from "node:zlib";

/** WebSocket leaves out the bytes that end each flush. */
const FLUSH_TAIL = 4;

/** Counts the bytes of messages under WebSocket's permessage-deflate, where each may refer to those before it. */
export class DeflateMeter {
  readonly #stream = createDeflateRaw({ flush: constants.Z_SYNC_FLUSH, finishFlush: constants.Z_SYNC_FLUSH });
  #bytes = 0;

  constructor() {
    this.#stream.on("data", (chunk: Uint8Array) => this.#bytes += chunk.length);
  }

  add(message: string): Promise<unknown> {
    this.#bytes -= FLUSH_TAIL;
    return new Promise((resolve) => this.#stream.write(message, resolve));
  }

  async finish(): Promise<number> {
    await once(this.#stream.end(), "end");
    return this.#bytes;
  }
}
