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

  /** Takes the next fragment, of at most this many bytes. */
  take(room: number): Fragment {
    const { from, to } = this.#unsent.pop()!, end = Math.min(from + room, to);
    if (end < to) this.#unsent.push({ from: end, to });
    return { id: this.id, length: this.bytes.length, offset: from, bytes: this.bytes.subarray(from, end) };
  }

  /** Learns what became of a fragment. */
  resolve({ id, offset, bytes }: Fragment, hasArrived: boolean): void {
    if (id !== this.id) return;
    if (hasArrived) this.#unconfirmed -= bytes.length;
    else this.#unsent.push({ from: offset, to: offset + bytes.length });
  }
}
