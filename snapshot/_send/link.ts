import type { Ack } from "../_wire/ack.ts";
import type { Stream } from "./stream.ts";

/** The sending end of a link. It seals the packets of a stream, and decides which of them are committed. */
export interface Link {
  /** The stream of its last packet. */
  readonly stream: Stream | undefined;
  /** The next packet, within the connection's budget and the `space` of the caller's buffer. */
  encode(maxBytes: number, space: number): Uint8Array;
  /** Whether links share that packet, which then never changes. Otherwise it is the encoder's own. */
  readonly isShared: boolean;
  /** How many times it has started over. */
  generation: number;
  /** For a lossy link: the number of that packet if it is kept, who hears what becomes of those, and if any has arrived. */
  readonly keptSeq?: number;
  onResolved?: (seq: number, hasArrived: boolean, isKey: boolean) => void;
  readonly hasBaseline?: boolean;
  acknowledge(ack: Exclude<Ack, { kind: "describe" }>): void;
  /** Makes the next packet a key packet. */
  restart(): void;
  close(): void;
}
