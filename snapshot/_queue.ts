import type { Track } from "./_track.ts";

/** Tracks by falling urgency. It is a heap sort done on demand, since a packet takes the first few of very many. */
export class Queue {
  length = 0;
  /** A heap up to `#heapEnd`. After that stand those taken from it, the most urgent last. */
  readonly #tracks: Track[] = [];
  #heapEnd = 0;

  add(track: Track): void {
    this.#tracks[this.length++] = track;
  }

  /** Call it after the last `add`. */
  order(): void {
    this.#heapEnd = this.length;
    for (let i = this.length >> 1; i--;) this.#sink(i);
  }

  /** The track that so many others are more urgent than. */
  at(rank: number): Track {
    const tracks = this.#tracks, index = this.length - 1 - rank;
    while (this.#heapEnd > index) {
      const first = tracks[0];
      tracks[0] = tracks[--this.#heapEnd];
      this.#sink(0);
      tracks[this.#heapEnd] = first;
    }
    return tracks[index];
  }

  /** In no order. */
  forEach(visit: (track: Track) => void): void {
    for (let i = 0; i < this.length; i++) visit(this.#tracks[i]);
  }

  #sink(at: number): void {
    const tracks = this.#tracks, track = tracks[at];
    for (let child; (child = at * 2 + 1) < this.#heapEnd; at = child) {
      if (child + 1 < this.#heapEnd && tracks[child + 1].urgency > tracks[child].urgency) child++;
      if (tracks[child].urgency <= track.urgency) break;
      tracks[at] = tracks[child];
    }
    tracks[at] = track;
  }
}
