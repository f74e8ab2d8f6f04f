import { indexOfKey } from "./_arrays.ts";
import type { Node, Shelf } from "./_display.ts";
import { type Field, isCollection } from "./_fields.ts";
import type { Branch, Layout } from "./_layout.ts";
import { listEdits } from "./_list_edits.ts";
import { Observer, Shadow } from "./_observer.ts";
import type { Outbox } from "./_outbox.ts";
import { descend } from "./_watch.ts";

export type Callback = (...args: unknown[]) => void;

/** Hears of the members of some maps or lists. */
export interface MemberListener {
  event: "add" | "change" | "remove";
  branches: Branch[];
  callback: Callback;
}

/** Hears of a field, and keeps a copy of its last value in each entity. */
export interface FieldListener {
  fields: Map<Layout, Field[]>;
  copies: WeakMap<Node, { field?: Field; value: unknown }>;
  callback: Callback;
}

class Subject extends Shadow {
  /** The number of the last packet that changed it or anything in it. */
  changedAt = 0;
}

/** A list as it was after the last packet that touched it. */
interface Listing {
  elements: unknown[];
  checkedAt: number;
  isEdited: boolean;
}

/** Works out the events of each packet, and queues the calls of those who listen. */
export class Herald extends Observer<Subject> {
  readonly memberListeners: Set<MemberListener> = new Set();
  readonly fieldListeners: Set<FieldListener> = new Set();
  readonly #listings = new WeakMap<Shelf, Listing>();
  #packet = 0;
  readonly #changed: Node[] = [];
  readonly #edited: [Shelf, unknown[]][] = [];

  constructor(readonly outbox: Outbox) {
    super();
  }

  create(node: Node): Subject {
    return new Subject(node);
  }

  notify(): void {
    this.outbox.flush();
  }

  observe(shown: Subject[], count: number, hidden: Subject[]): void {
    this.#packet++;
    for (const { node } of hidden) this.#leave(node), this.#touch(node);
    const arrivals: Node[] = [];
    for (let i = 0; i < count; i++) {
      const { node, isNew, isChanged } = shown[i];
      if (!isNew) isChanged && this.#change(node);
      else if (!node.shelf || !this.#isNew(node.shelf.owner)) arrivals.push(node), this.#touch(node);
    }
    for (const [shelf, before] of this.#edited.splice(0)) this.#tellEdits(shelf, before);
    for (const node of arrivals) descend(node, (node) => this.#arrive(node));
    for (const node of this.#changed.splice(0)) {
      if (node.shelf?.branch.kind === "map") this.#tell("change", node.shelf, node.value, node.key);
      for (const listener of this.fieldListeners) this.compare(listener, node);
    }
  }

  /** Queues `add` for what the listener's maps and lists hold directly in this node. */
  introduce(listener: MemberListener, node: Node): void {
    for (const shelf of node.shelves) {
      if (!shelf || !listener.branches.includes(shelf.branch)) continue;
      if (shelf.branch.kind === "map") shelf.nodes.forEach(({ value }, key) => this.#call(listener, shelf, value, key));
      else this.#listings.get(shelf)?.elements.forEach((value, index) => this.#call(listener, shelf, value, index));
    }
  }

  /** Renews the listener's copy of its field in this entity, and queues a call if the field has changed. */
  compare(listener: FieldListener, node: Node): void {
    const fields = listener.fields.get(node.layout);
    if (!fields) return;
    try {
      let field: Field | undefined, value: unknown;
      for (let i = 0; i < fields.length && value === undefined; i++) value = (field = fields[i]).read(node.value);
      const type = typeof value === "object" && value ? field!.type : undefined, copy = listener.copies.get(node);
      const previous = copy?.value;
      if (copy && (type ? copy.field === field && type.equals(previous, value) : Object.is(previous, value))) return;
      listener.copies.set(node, { field, value: type ? type.snap(value) : value });
      if (!copy) return;
      const owner = node.value, key = keyOf(node);
      this.outbox.add(() => this.fieldListeners.has(listener) && listener.callback(value, previous, owner, key));
    } catch (error) {
      // The game has written something to the field that does not fit its type.
      this.outbox.addError(error);
    }
  }

  #isNew(node: Node): boolean {
    return this.shadows.get(node)?.isNew ?? true;
  }

  /** Notes that an entity which was there before this packet has changed, and so have its owners. */
  #change(node: Node): void {
    const subject = this.shadows.get(node);
    if (!subject || subject.changedAt === this.#packet || node.shownAt < 0) return;
    subject.changedAt = this.#packet;
    if (!node.shelf || isCollection(node.shelf.branch)) this.#changed.push(node);
    this.#touch(node);
  }

  /** Notes that a node came, went or changed. A list of primitives may for all that be as it was. */
  #touch({ shelf, value }: Node): void {
    if (!shelf || shelf.owner.shownAt < 0) return;
    const isEdited = shelf.branch.kind !== "list" || this.#relist(shelf);
    if (isEdited || typeof value === "object" && value) this.#change(shelf.owner);
  }

  #relist(shelf: Shelf): boolean {
    const old = this.#listings.get(shelf);
    if (old?.checkedAt === this.#packet) return old.isEdited;
    const before = old?.elements ?? [], elements = shelf.sorted?.map(({ value }) => value) ?? [];
    const isEdited = elements.length !== before.length || elements.some((value, i) => !Object.is(value, before[i]));
    this.#listings.set(shelf, { elements, checkedAt: this.#packet, isEdited });
    if (isEdited) this.#edited.push([shelf, before]);
    return isEdited;
  }

  #tellEdits(shelf: Shelf, before: unknown[]): void {
    if (![...this.memberListeners].some(({ branches }) => branches.includes(shelf.branch))) return;
    const { elements } = this.#listings.get(shelf)!, [removed, added] = listEdits(before, elements);
    for (const index of removed.reverse()) this.#tell("remove", shelf, before[index], index);
    for (const index of added) this.#tell("add", shelf, elements[index], index);
  }

  #arrive(node: Node): void {
    if (node.shelf?.branch.kind === "map") this.#tell("add", node.shelf, node.value, node.key);
    for (const listener of this.fieldListeners) this.compare(listener, node);
    for (const shelf of node.shelves) {
      if (shelf?.branch.kind === "list" && this.#relist(shelf)) this.#tellEdits(...this.#edited.pop()!);
    }
  }

  #leave(node: Node): void {
    if (this.#isNew(node)) return;
    for (const shelf of node.shelves) {
      shelf?.nodes.forEach((child) => this.#leave(child));
      const elements = shelf && this.#listings.get(shelf)?.elements;
      if (elements) { for (let i = elements.length; i--;) this.#tell("remove", shelf, elements[i], i); }
    }
    if (node.shelf!.branch.kind === "map") this.#tell("remove", node.shelf!, node.value, node.key);
  }

  #tell(event: MemberListener["event"], shelf: Shelf, value: unknown, key: unknown): void {
    for (const listener of this.memberListeners) {
      if (listener.event === event && listener.branches.includes(shelf.branch)) this.#call(listener, shelf, value, key);
    }
  }

  #call(listener: MemberListener, shelf: Shelf, value: unknown, key: unknown): void {
    let { owner } = shelf;
    while (owner.shelf && !isCollection(owner.shelf.branch)) owner = owner.shelf.owner;
    const entity = owner.value;
    this.outbox.add(() => this.memberListeners.has(listener) && listener.callback(value, key, entity));
  }
}

function keyOf({ shelf, key }: Node): unknown {
  return !shelf ? undefined : shelf.branch.kind === "list" ? indexOfKey(shelf.sorted ?? [], key) : key;
}
