import { mix } from "./_envelope.ts";

const ACK_LENGTH = 8;
export const ACK_ID_MASK = 0xfff;

/** What a receiver on a lossy link has. */
export interface Ack {
  /** Set if it has nothing usable. `body` is then the id of the baseline that it lacked. */
  isEmpty: boolean;
  generation: number;
  /** The low bits of the id of the baseline that committing all that it keeps would give. */
  id: number;
  /** The newest packet's number in the low half, and the window slots of the packets it keeps in the high half. */
  body: number;
}

export function packAck({ isEmpty, generation, id, body }: Ack): Uint8Array {
  const head = +isEmpty | generation << 1 | (id & ACK_ID_MASK) << 7;
  const checked = head | checkOf(head, body) << 19;
  const bytes = new Uint8Array(ACK_LENGTH);
  for (let i = 0; i < 4; i++) bytes[i] = body >> i * 8, bytes[i + 4] = checked >> i * 8;
  return bytes;
}

export function unpackAck(bytes: Uint8Array | undefined): Ack | undefined {
  if (bytes?.length !== ACK_LENGTH) return;
  let body = 0, checked = 0;
  for (let i = 0; i < 4; i++) body |= bytes[i] << i * 8, checked |= bytes[i + 4] << i * 8;
  const head = checked & 0x7ffff;
  if (checked >>> 19 !== checkOf(head, body)) return;
  return { isEmpty: !!(head & 1), generation: head >> 1 & 63, id: head >> 7, body };
}

function checkOf(head: number, body: number): number {
  return mix(mix(0x5bd1e995, body), head) >>> 19;
}
