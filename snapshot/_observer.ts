import type { Node, Watcher } from "./_display.ts";
import { type Blobs, NO_BLOBS } from "./_frame.ts";

/** A watcher's own copy of an entity. */
export class Shadow {
  /** As last shown. */
  readonly numbers: number[];
  blobs: Blobs = NO_BLOBS;
  /** Whether it came with this packet, and whether this packet leaves it other than it was. */
  isNew = true;
  isChanged = true;
  /** Whether this packet has shown it. */
  isShown = false;

  constructor(readonly node: Node) {
    this.numbers = Array.from(node.layout.numbers);
  }
}

/**
 * Reduces what a display shows to the net effect of each packet. A lossy link shows an entity again until that is
 * acknowledged, and a key packet shows the initial world and then the present one.
 */
export abstract class Observer<S extends Shadow> implements Watcher {
  readonly shadows: WeakMap<Node, S> = new WeakMap();
  /** The shadows that this packet has shown, and their numbers and blobs from before it. */
  readonly #shown: S[] = [];
  readonly #oldNumbers: number[] = [];
  readonly #oldBlobs: Blobs[] = [];
  #shownCount = 0;
  #numberCount = 0;
  readonly #hidden: S[] = [];

  abstract create(node: Node): S;

  /**
   * Takes a packet's effect. The first `count` of `shown` are the present entities that it mentions. `hidden` are
   * those that were there before it and have left, without the ones in them.
   */
  abstract observe(shown: S[], count: number, hidden: S[], tick: number, isPartial: boolean): void;

  show(node: Node, blobs: Blobs): void {
    let shadow = this.shadows.get(node);
    if (!shadow) this.shadows.set(node, shadow = this.create(node));
    const { numbers } = shadow, source = node.layout.numbers;
    if (!shadow.isShown) {
      shadow.isShown = true;
      this.#oldBlobs[this.#shownCount] = shadow.blobs;
      this.#shown[this.#shownCount++] = shadow;
      for (let i = 0; i < numbers.length; i++) this.#oldNumbers[this.#numberCount++] = numbers[i];
    }
    for (let i = 0; i < numbers.length; i++) numbers[i] = source[i];
    shadow.blobs = blobs;
  }

  hide(node: Node): void {
    const shadow = this.shadows.get(node);
    if (shadow && !shadow.isNew) this.#hidden.push(shadow);
  }

  applied(tick: number, isPartial: boolean): void {
    const shown = this.#shown, old = this.#oldNumbers;
    let count = 0;
    for (let i = 0, at = 0; i < this.#shownCount; i++) {
      const shadow = shown[i], { numbers } = shadow;
      let same = 0;
      while (same < numbers.length && Object.is(numbers[same], old[at + same])) same++;
      at += numbers.length;
      shadow.isShown = false;
      shadow.isChanged = shadow.isNew || same < numbers.length || !hasBlobs(shadow, this.#oldBlobs[i]);
      if (shadow.node.shownAt >= 0) shown[count++] = shadow;
    }
    this.#shownCount = this.#numberCount = 0;
    this.observe(shown, count, this.#hidden, tick, isPartial);
    for (let i = 0; i < count; i++) shown[i].isNew = false;
    if (this.#hidden.length) this.#hidden.length = 0;
  }
}

function hasBlobs({ blobs, node }: Shadow, old: Blobs): boolean {
  if (blobs === old) return true;
  for (let i = 0; i < blobs.length; i++) {
    if (blobs[i] !== old[i] && !node.layout.blobs[i].type.equals(old[i], blobs[i])) return false;
  }
  return true;
}
