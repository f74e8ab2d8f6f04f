import { type ChoiceShape, type MapShape, setKey, type TypedArrayShape } from "@tickpack/delta/shape";
import { byKey, type EntityKey } from "./_arrays.ts";
import { type Blobs, NO_BLOBS } from "./_frame.ts";
import { type Branch, CHUNK, type Layout } from "./_layout.ts";
import type { Changes, Track } from "./_track.ts";

/** One entity as the game sees it. */
export class Node {
  declare readonly key: EntityKey;
  declare readonly layout: Layout;
  declare readonly shelf: Shelf | undefined;
  value: unknown = undefined;
  /** The blobs last shown, and the game's own copies of them. */
  blobs: Blobs = NO_BLOBS;
  copies: Blobs = NO_BLOBS;
  declare readonly shelves: (Shelf | undefined)[];
  /** The `Display.round` in which it was last shown, or -1 once it is gone. */
  shownAt = 0;
  /** The number of the check in which a packet updated it, or minus that if the packet removed it. */
  claim = 0;

  constructor(key: EntityKey, layout: Layout, shelf: Shelf | undefined) {
    this.key = key;
    this.layout = layout;
    this.shelf = shelf;
    this.shelves = layout.branches.map(() => undefined);
  }

  shelfOf(branch: Branch): Shelf {
    return this.shelves[branch.index] ??= new Shelf(branch, this);
  }
}

/** The nodes in one branch of one node, and the value that they make. */
export class Shelf {
  declare readonly branch: Branch;
  declare readonly owner: Node;
  readonly nodes: Map<EntityKey, Node> = new Map();
  /** The nodes by ascending key, if that has been worked out since one came or went. */
  sorted: Node[] | undefined = undefined;
  // deno-lint-ignore no-explicit-any
  declare value: any;
  isStale = true;

  constructor(branch: Branch, owner: Node) {
    this.branch = branch;
    this.owner = owner;
    if (branch.kind === "map") this.value = (branch.shape as MapShape).record ? {} : new Map();
  }

  nodeOf(key: EntityKey, layout: Layout): Node {
    let node = this.nodes.get(key);
    if (!node) this.nodes.set(key, node = new Node(key, layout, this)), this.sorted = undefined;
    return node;
  }
}

/** Hears of what a display shows. */
export interface Watcher {
  /** Called before the node's value is written, with its numbers in `node.layout.numbers`. */
  show(node: Node, blobs: Blobs): void;
  /** Called for a node that leaves, and not for those in it. */
  hide(node: Node): void;
  /** Called once a packet is fully applied. */
  applied(tick: number, isPartial: boolean): void;
  /** Called after every watcher's `applied`. Only this may run the game's callbacks, as they may call `receive`. */
  notify?(): void;
}

/** Builds the game's objects. Nothing is ever read back from them, so the game cannot disturb decoding. */
export class Display {
  declare readonly root: Node;
  readonly watchers: Watcher[] = [];
  /** The layouts of map entries that get no objects, as a watcher takes their numbers. */
  readonly bare: boolean[] = [];
  round = 1;
  readonly #rootNumbers: Float64Array;

  constructor(root: Layout) {
    this.root = new Node(0, root, undefined);
    this.#rootNumbers = root.numbers.slice();
  }

  apply({ tracks, rows, runs, runsEnd, frame }: Changes): void {
    for (let run = 0; run < runsEnd; run += 2) {
      const { layout } = tracks[runs[run]];
      for (let i = runs[run], end = runs[run + 1]; i < end; i++) {
        const at = rows[i], node = at < 0 ? this.find(tracks[i]) : this.#nodeOf(tracks[i]);
        if (at >= 0) {
          layout.codes.dequantize(frame.codes, at, layout.numbers);
          this.show(node!, frame.blobsAt(layout, at));
        } else if (node) this.hide(node);
      }
    }
  }

  /** Gives a node the numbers in `node.layout.numbers`. Its children must be shown first. */
  show(node: Node, blobs: Blobs): void {
    const { layout, shelf, key } = node;
    node.shownAt = this.round;
    for (let i = 0; i < this.watchers.length; i++) this.watchers[i].show(node, blobs);
    if (shelf === undefined) {
      // The root is written last, by `finish`, since a partial packet may change its branches and not mention it.
      for (let i = 0; i < layout.numbers.length; i++) this.#rootNumbers[i] = layout.numbers[i];
      return;
    }
    if (this.bare[layout.id] === true) return;
    this.#write(node, layout.numbers, blobs);
    if (shelf.branch.kind !== "map") shelf.isStale ||= !patch(shelf, node);
    else if (shelf.value instanceof Map) shelf.value.set(key, node.value);
    else setKey(thawed(shelf), key as string, node.value);
  }

  hide(node: Node): void {
    const shelf = node.shelf!;
    for (const watcher of this.watchers) watcher.hide(node);
    shelf.nodes.delete(node.key);
    shelf.sorted = undefined;
    shelf.isStale = true;
    if (shelf.branch.kind === "map") {
      if (shelf.value instanceof Map) shelf.value.delete(node.key);
      else Reflect.deleteProperty(thawed(shelf), node.key as string);
    }
    (function bury(node: Node): void {
      node.shownAt = -1;
      for (const shelf of node.shelves) shelf?.nodes.forEach(bury);
    })(node);
  }

  /** Shows these changes, and nothing of what was shown before them. Entities that stay keep their objects. */
  replace(...all: Changes[]): void {
    for (const { tracks, rows, count } of all) {
      for (let i = 0; i < count; i++) {
        // No node is made yet, or the first changes would find it among their own, without a value.
        const node = rows[i] >= 0 && this.find(tracks[i]);
        if (node) node.shownAt = this.round;
      }
    }
    const sweep = (node: Node): void => {
      if (node.shelf && node.shownAt !== this.round) this.hide(node);
      else for (const shelf of node.shelves) shelf?.nodes.forEach(sweep);
    };
    sweep(this.root);
    for (const changes of all) this.apply(changes);
  }

  /** Ends a round, and returns the world. */
  finish(): unknown {
    this.round++;
    this.#write(this.root, this.#rootNumbers, NO_BLOBS);
    return this.root.value;
  }

  /** Fills `node.layout.others` with the game's own values of all in a node that is not numeric. */
  fillOthers(node: Node, values: Blobs): void {
    const { others, blobs, constants, branches } = node.layout;
    if (values !== node.blobs) node.copies = copiesOf(node, values), node.blobs = values;
    for (let i = 0; i < branches.length; i++) others[branches[i].at] = this.#valueOf(node, branches[i]);
    for (let i = 0; i < blobs.length; i++) others[blobs[i].at] = node.copies[i];
    for (let i = 0; i < constants.length; i++) others[constants[i].at] = constants[i].type.initial();
  }

  #write(node: Node, numbers: Float64Array, blobs: Blobs): void {
    const { row, others } = node.layout;
    if (others.length) this.fillOthers(node, blobs);
    try {
      node.value = row.scatter(numbers, others, node.value);
    } catch {
      // The game has frozen the object.
      node.value = row.scatter(numbers, others);
    }
  }

  #valueOf(node: Node, branch: Branch): unknown {
    const { kind, shape, absent } = branch;
    if (absent >= 0 && !node.shelves[branch.index]?.nodes.size) return (shape as ChoiceShape).options[absent].initial();
    const shelf = node.shelfOf(branch), { nodes } = shelf;
    if (kind === "map") {
      const map = shelf.value;
      if (map instanceof Map && map.size !== nodes.size && !this.bare[branch.layouts[0].id]) {
        // The game has added or deleted entries.
        map.clear();
        nodes.forEach((child, key) => map.set(key, child.value));
      }
    } else if (shelf.isStale) {
      const children = shelf.sorted ??= [...nodes.values()].sort(byKey);
      shelf.isStale = false;
      if (kind === "list") {
        if (!Object.isExtensible(shelf.value)) shelf.value = [];
        for (let i = 0; i < children.length; i++) shelf.value[i] = children[i].value;
        shelf.value.length = children.length;
      } else if (kind === "typedArray") fillTypedArray(shelf, children);
      else shelf.value = children.length ? children[0].value : branch.type.initial();
    }
    return shelf.value;
  }

  #nodeOf(track: Track): Node {
    const { group, source } = track;
    if (source !== undefined && (source as Node).shownAt >= 0) return source as Node;
    return track.source = group
      ? this.#nodeOf(group.owner).shelfOf(group.branch).nodeOf(track.key, track.layout)
      : this.root;
  }

  find({ group, key }: Track): Node | undefined {
    return group ? this.find(group.owner)?.shelves[group.branch.index]?.nodes.get(key) : this.root;
  }
}

/** A shelf's record, which is replaced by a copy if the game has frozen or sealed it. */
function thawed(shelf: Shelf): object {
  return Object.isExtensible(shelf.value) ? shelf.value : shelf.value = { ...shelf.value };
}

function copiesOf({ layout, blobs: old, copies }: Node, blobs: Blobs): Blobs {
  return blobs.map((value, i) =>
    typeof value !== "object" ? value : value === old[i] ? copies[i] : layout.blobs[i].type.snap(value)
  );
}

/** Writes an inner chunk straight into its typed array, so that a change costs no more in a long one. */
function patch({ branch, sorted, value: array }: Shelf, { key, value }: Node): boolean {
  const from = key as number * CHUNK;
  if (branch.kind !== "typedArray" || !sorted || key as number + 1 >= sorted.length || !array.length) return false;
  for (let i = 0; i < CHUNK; i++) array[from + i] = (value as number[])[i];
  return true;
}

function fillTypedArray(shelf: Shelf, chunks: Node[]): void {
  const { of, minLength, maxLength } = shelf.branch.shape as TypedArrayShape;
  const sent = chunks.length && (chunks.length - 1) * CHUNK + (chunks[chunks.length - 1].value as number[])[CHUNK];
  const length = Math.min(Math.max(sent, minLength), maxLength);
  const array = shelf.value = shelf.value?.length === length ? shelf.value : new of(length);
  for (let i = 0; i < sent && i < length; i++) array[i] = (chunks[i / CHUNK | 0].value as number[])[i % CHUNK];
}
