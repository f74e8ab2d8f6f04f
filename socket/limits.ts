import { checkOptions } from "@tickpack/bitstream/options";

/** What a server allows each client. `Infinity` lifts a limit. */
export interface Limits {
  /** The largest message from a client, not counting its first byte. Default 4,096. */
  maxPacketBytes?: number;
  /** How many messages a client may send, acks and junk included. Four seconds' worth may come at once. Default 500. */
  maxPacketsPerSecond?: number;
  /** Ticks are skipped for a client while more than this waits in its socket. Default 16,384. */
  maxBufferedBytes?: number;
  /** A client is closed after its buffer has been full, or its lossy link silent, for so many ms. Default 30,000. */
  timeout?: number;
}

const DEFAULTS = { maxPacketBytes: 4096, maxPacketsPerSecond: 500, maxBufferedBytes: 16_384, timeout: 30_000 };

export function withDefaults(limits: Limits): Required<Limits> {
  const names = Object.keys(DEFAULTS) as (keyof Limits)[], all = { ...DEFAULTS };
  checkOptions(limits, names, "new SocketServer");
  for (const name of names) {
    const limit = all[name] = limits[name] ?? DEFAULTS[name];
    if (typeof limit === "number" && limit >= 1) continue;
    throw new RangeError(`Cannot use ${name} ${String(limit)}: expected a number of at least 1, or Infinity`);
  }
  return all;
}
