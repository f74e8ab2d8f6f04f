import { type ByteSource, toBytes } from "@tickpack/bitstream";
import { isTypedArray } from "@tickpack/delta/shape";
import { checkCallback } from "../_model/callbacks.ts";
import { joinPath } from "../_model/schema.ts";
import type { Connection } from "../connection.ts";
import type { Entity } from "./feed.ts";
import { copyOf, type Link } from "./link.ts";
import { MAX_BYTES } from "./packet_writer.ts";
import type { Track } from "./track.ts";
import type { World } from "./world.ts";

/** Room for the largest header and a little more. */
const MIN_BYTES = 48;

/** The game's handle on a link. */
export class LinkConnection implements Connection {
  /** Undefined once it is closed. */
  #link: Link | undefined;
  readonly #world: World;
  readonly #onOversized: ((path: string) => void) | undefined;
  readonly #onClose: () => void;
  #maxBytes: number | undefined;
  #reported: WeakSet<Entity> | undefined;

  constructor(link: Link, world: World, onOversized: ((path: string) => void) | undefined, onClose: () => void) {
    if (onOversized !== undefined) checkCallback(onOversized, "onOversized");
    this.#link = link;
    this.#world = world;
    this.#onOversized = onOversized;
    this.#onClose = onClose;
  }

  get maxBytes(): number | undefined {
    return this.#maxBytes;
  }

  set maxBytes(maxBytes: number | undefined) {
    if (maxBytes !== undefined && !(Number.isInteger(maxBytes) && maxBytes >= MIN_BYTES && maxBytes <= 2 ** 30)) {
      throw new RangeError(`Cannot use maxBytes ${maxBytes}: expected an integer from ${MIN_BYTES} to 2^30`);
    }
    this.#maxBytes = maxBytes;
  }

  get oversized(): string[] {
    return Array.from(this.#link?.stream?.oversized ?? [], pathOf);
  }

  encode(buffer?: Uint8Array): Uint8Array {
    const link = this.#link, world = this.#world;
    if (!link) throw new Error("Cannot encode on a closed connection");
    if (!world.captures) throw new Error("Cannot encode before the first capture. Call sender.capture(state)");
    if (world.isCapturing) throw new Error("Cannot encode during a capture by the same sender");
    if (buffer !== undefined && !(isTypedArray(buffer, Uint8Array) && buffer.length >= MIN_BYTES)) {
      throw new TypeError(`Cannot encode into that buffer: expected a Uint8Array of at least ${MIN_BYTES} bytes`);
    }
    const bytes = link.encode(Math.min(this.#maxBytes ?? MAX_BYTES, MAX_BYTES), buffer?.length ?? MAX_BYTES);
    const packet = buffer ? fill(buffer, bytes, link.length) : link.isFinal ? bytes : copyOf(bytes, link.length);
    if (this.#onOversized) this.#reportOversized();
    return packet;
  }

  acknowledge(ack: ByteSource): void {
    this.#link?.acknowledge(toBytes(ack));
  }

  resync(): void {
    this.#link?.restart();
  }

  close(): void {
    this.#link?.close();
    this.#link = undefined;
    this.#onClose();
  }

  #reportOversized(): void {
    for (const track of [...this.#link!.stream?.oversized ?? []]) {
      const reported = this.#reported ??= new WeakSet();
      if (reported.has(track.entity)) continue;
      reported.add(track.entity);
      this.#onOversized!(pathOf(track));
    }
  }
}

function pathOf({ table: { layout: { path, map } }, key }: Track): string {
  return map ? joinPath(path, [String(key)]) : path;
}

function fill(buffer: Uint8Array, bytes: Uint8Array, length: number): Uint8Array {
  buffer.set(bytes.length === length ? bytes : bytes.subarray(0, length));
  return buffer.subarray(0, length);
}
