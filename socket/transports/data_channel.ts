import { checkOptions } from "@tickpack/bitstream/options";
import type { Transport } from "../transport.ts";
import { type EventSocket, eventTransport } from "./event_socket.ts";

/** An `RTCDataChannel`. */
export interface DataChannelLike extends EventSocket {
  /** Whether messages keep their order. */
  readonly ordered: boolean;
  /** Null unless messages are given up after so many tries. */
  readonly maxRetransmits: number | null;
  /** Null unless messages are given up after so long. */
  readonly maxPacketLifeTime: number | null;
}

/** Options of {@link fromDataChannel}. */
export interface DataChannelOptions {
  /** Overrides what the channel says. node-datachannel calls every channel that the peer opened ordered and reliable. */
  ordered?: boolean;
}

/** What a peer takes if it states no limit of its own (RFC 8841). */
const MAX_MESSAGE_BYTES = 65_536;

/** A transport over a WebRTC data channel. It is ordered if the channel is both ordered and reliable. */
export function fromDataChannel(channel: DataChannelLike, options: DataChannelOptions = {}): Transport {
  const transport = eventTransport(channel, "fromDataChannel");
  const isReliable = (channel.maxRetransmits ?? channel.maxPacketLifeTime ?? null) === null;
  const { ordered = channel.ordered && isReliable } = checkOptions(options, ["ordered"], "fromDataChannel");
  return { ...transport, ordered, maxBytes: ordered ? MAX_MESSAGE_BYTES : undefined };
}
