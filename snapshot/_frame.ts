import { withRoom } from "./_arrays.ts";
import type { Layout } from "./_layout.ts";

/** The values of an entity's opaque fields. Such a list is replaced, never changed, so it can be shared. */
export type Blobs = readonly unknown[];

export const NO_BLOBS: Blobs = [];

/** The rows of one capture or packet. Each is an entity's codes, then the index of its blobs. */
export class Frame {
  codes: Float64Array = new Float64Array(8);
  /** How many packets in flight still need these rows. */
  users = 0;
  #end = 0;
  readonly #blobs: Blobs[] = [NO_BLOBS];
  #blobCount = 1;

  clear(): void {
    this.#end = 0;
    this.#blobCount = 1;
  }

  addRow(layout: Layout): number {
    const at = this.#end;
    this.#end += layout.width + 1;
    if (this.#end > this.codes.length) this.codes = withRoom(this.codes, this.#end);
    return at;
  }

  setBlobs(layout: Layout, at: number, blobs: Blobs): void {
    if (!blobs.length) return;
    this.codes[at + layout.width] = this.#blobCount;
    this.#blobs[this.#blobCount++] = blobs;
  }

  blobsAt(layout: Layout, at: number): Blobs {
    return layout.blobs.length ? this.#blobs[this.codes[at + layout.width]] : NO_BLOBS;
  }
}
