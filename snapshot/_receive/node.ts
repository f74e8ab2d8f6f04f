import { type MapShape, setKey } from "@tickpack/delta/shape";
import type { Field, TableLayout } from "../_model/layout.ts";
import type { Value } from "../_model/value.ts";

/** One of the game's objects, and the value that it shows. */
export class Node {
  declare object: unknown;
  /** Undefined until it has been shown. */
  declare value: Value | undefined;
  /** The value that it should show, while the game's own code throws for that. */
  declare failed: Value | undefined;
  /** By the index of each field: what the object holds there, and the nodes behind that. */
  declare parts: unknown[];
  declare children: (Node | Members | undefined)[];
  /** The collection that it is a member of. An option of a choice has none. */
  declare readonly members: Members | undefined;
  /** Its key in a map or set as the game sees it, or its index in a list. */
  declare key: unknown;

  constructor(members: Members | undefined, key: unknown) {
    this.object = this.value = this.failed = undefined;
    this.parts = this.children = NONE;
    this.members = members;
    this.key = key;
  }

  get target(): Value | undefined {
    return this.failed ?? this.value;
  }
}

const NONE: never[] = [];

/** Takes the entities of a table in place of the game's map. */
export interface Sink {
  /** The node has its parts, and is about to show this value. */
  write(node: Node, value: Value): void;
  remove(node: Node): void;
}

/** The members of one of the game's collections, or the one entity of a box. */
export class Members {
  /** The game's map, set, record or array. */
  container: unknown;
  /** A map's members by the name of their key. */
  readonly byKey: Map<unknown, Node> = new Map();
  /** A list's members. */
  list: Node[] = NONE;
  sink: Sink | undefined = undefined;
  /** Whether the packet being shown has touched the table. */
  isTouched = false;
  /** Whether a member must be put even if its object is the same: it may be none, or the game may have overwritten it. */
  readonly needsEachPut: boolean;
  /** Whether an array of entities no longer has its members in their places. */
  #isDisordered = false;
  readonly #kind: MapShape["container"] | "list" | "box";

  /** `owner` is the entity that holds the collection. A table and all in a box belong to the world, and have none. */
  constructor(public field: Field | undefined, readonly owner: Node | undefined, public table?: TableLayout) {
    this.#kind = !field ? "box" : field.shape.kind === "map" ? field.shape.container : "list";
    this.needsEachPut = this.#kind === "record" || field?.layouts[0].type.shape.kind !== "struct";
    this.container = this.#newContainer();
  }

  /** Puts a member in the container, unless it is there with the object that it had `before`. */
  put({ key, object }: Node, before: unknown): void {
    if (this.sink) return;
    if (this.#kind === "map") {
      if (object !== before || typeof object !== "object") (this.container as Map<unknown, unknown>).set(key, object);
    } else if (this.#kind === "record") setKey(this.container as object, key as string, object);
    else if (this.#kind === "set") (this.container as Set<unknown>).add(key);
    else if (this.#kind === "box") this.container = object;
    else if (object !== before) {
      setKey(object as object, (this.field!.shape as MapShape).keyField!, key);
      if (before === undefined) (this.container as unknown[]).push(object);
      else this.#isDisordered = true;
    }
  }

  delete({ key }: Node): void {
    if (this.#kind === "record") delete (this.container as Record<string, unknown>)[key as string];
    else if (this.#kind === "entities") this.#isDisordered = true;
    else (this.container as Set<unknown>).delete(key);
  }

  /** Ends a round of changes. An array of entities closes its gaps only now, and so only once. */
  settle(): void {
    this.isTouched = false;
    if (!this.#isDisordered) return;
    this.#isDisordered = false;
    this.#fillArray(this.sink ? [] : [...this.byKey.values()].filter(({ value }) => value));
  }

  /** Makes the container of a list hold the objects of its members. */
  fillList(): void {
    this.#fillArray(this.list);
  }

  /** Undoes what the game has done to the container: a locked one is replaced, and one of the wrong size refilled. */
  repair(unshown: number): void {
    const kind = this.#kind;
    if (kind === "box" || this.sink) return;
    const isLocked = kind !== "map" && kind !== "set" && !Object.isExtensible(this.container);
    const size = this.byKey.size - unshown;
    if (isLocked) this.container = this.#newContainer();
    if (kind === "entities") this.#isDisordered ||= (this.container as unknown[]).length !== size;
    else if (kind === "record" ? isLocked : kind !== "list" && (this.container as Set<unknown>).size !== size) {
      if (kind !== "record") (this.container as Set<unknown>).clear();
      for (const node of this.byKey.values()) if (node.value) this.put(node, undefined);
    }
  }

  /** Writes only what differs, as a reactive array tells its framework of each write. */
  #fillArray(nodes: Node[]): void {
    const array = this.container as unknown[];
    for (let i = 0; i < nodes.length; i++) {
      if (i >= array.length || !Object.is(array[i], nodes[i].object)) array[i] = nodes[i].object;
    }
    if (array.length !== nodes.length) array.length = nodes.length;
  }

  #newContainer(): unknown {
    const kind = this.#kind, create = (this.field?.shape as MapShape | undefined)?.create;
    if (create || kind === "box") return create?.();
    return kind === "map" ? new Map() : kind === "set" ? new Set() : kind === "record" ? {} : [];
  }
}
