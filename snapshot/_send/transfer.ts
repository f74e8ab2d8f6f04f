import type { Fragment } from "../_model/packet.ts";
import type { Value } from "../_model/value.ts";
import type { Track } from "./track.ts";

/** A value on its way in fragments. Once they have all arrived, a packet tells the receiver to apply it. */
export class Transfer {
  /** The track's life when the transfer began. */
  readonly life: number;
  /** The last packet that told the receiver to apply it, or 0. */
  appliedSeq = 0;
  /** The stretches that are still to be sent, the next one last. */
  readonly #unsent: { from: number; to: number }[];
  #unconfirmed: number;

  constructor(readonly id: number, readonly track: Track, readonly value: Value, readonly bytes: Uint8Array) {
    this.life = track.life;
    this.#unsent = [{ from: 0, to: bytes.length }];
    this.#unconfirmed = bytes.length;
  }

  get hasUnsent(): boolean {
    return this.#unsent.length > 0;
  }

  get hasArrived(): boolean {
    return this.#unconfirmed === 0;
  }

  /** The next fragment, if it may have this many bytes. */
  peek(room: number): Fragment {
    const { id, bytes } = this, { from, to } = this.#unsent.at(-1)!;
    return { id, length: bytes.length, offset: from, bytes: bytes.subarray(from, Math.min(from + room, to)) };
  }

  /** Notes that this fragment is on its way. */
  take({ bytes }: Fragment): void {
    const next = this.#unsent.at(-1)!;
    next.from += bytes.length;
    if (next.from === next.to) this.#unsent.pop();
  }

  /** Learns what became of a fragment. */
  resolve({ id, offset, bytes }: Fragment, hasArrived: boolean): void {
    if (id !== this.id) return;
    if (hasArrived) this.#unconfirmed -= bytes.length;
    else this.#unsent.push({ from: offset, to: offset + bytes.length });
  }
}
