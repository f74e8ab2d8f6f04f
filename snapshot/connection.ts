import type { ByteSource } from "@tickpack/bitstream";
import type { Infer } from "@tickpack/delta";
import type { Messages } from "./options.ts";
import type { View } from "./view.ts";

/** How one client is served. */
export interface ConnectOptions<T> {
  /** Set it if the link delivers every packet in order, as WebSocket and TCP do. It then needs no acks. */
  ordered?: boolean;
  /** No packet is larger. What does not fit waits for a later one. At least 48. */
  maxBytes?: number;
  /** What this client sees. It is decided during `capture`, so filtered maps are not sent before the next one. */
  view?: View<T>;
  /** Hears once, by its path, of each entity or field that is too large for one packet and so travels in parts. */
  onOversized?(path: string): void;
}

/** The sending end of the link to one client. */
export interface Connection<M extends Messages = Messages> {
  /**
   * A packet with the last capture. Other connections may get the same array, so do not change it. With a `buffer`,
   * the packet is the start of that, and no longer than it.
   */
  encode(buffer?: Uint8Array): Uint8Array<ArrayBuffer>;
  /** Sends this client a message, with the next capture. A value that does not fit its type throws at once. */
  send<Name extends keyof M & string>(name: Name, value: Infer<M[Name]>): void;
  /** Takes what `receiver.ack()` gave. Anything else is ignored. */
  acknowledge(ack: ByteSource): void;
  /** Makes the next packet one that needs no earlier ones. */
  resync(): void;
  /** Frees what the sender holds for this client. */
  close(): void;
  /** The most bytes of a packet, or undefined for no limit. It can be changed at any time. */
  maxBytes: number | undefined;
  /** The paths of the entities and fields that are on their way in parts. */
  readonly oversized: string[];
}
