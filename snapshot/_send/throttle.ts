import { isSameArray } from "../_model/compare.ts";
import { Collection, type Part, Value, withParts } from "../_model/value.ts";
import type { Backlog } from "./backlog.ts";
import type { Projector } from "./projector.ts";
import type { Track } from "./track.ts";

/** One entry of a nested map that differs from what was last sent. */
interface Pending {
  /** The field's context and the keys on the way, which name it from one packet to the next. */
  name: string;
  urgency: number;
  /** For a new entry, a name that it shares with the new entries of its map that have its priority. */
  queue: string | undefined;
}

/** Whether to take a change. `newIn` is the place of the map, if the entry is new in it. */
type Takes = (name: string, priority: number, newIn: string | undefined) => boolean;

/**
 * Sends an entity that is too large for a packet with only some of the changes in the nested maps that its view names.
 * Their entries wait and gain priority as entities do. The wire knows nothing of this: it sees one more value.
 */
export class Throttle {
  readonly #urgencies = new WeakMap<Track, Map<string, number>>();
  /** How many entries the last packet took, which saves trying far more. */
  #lastCount = Infinity;

  readonly projector: Projector;

  constructor(readonly backlog: Backlog) {
    this.projector = backlog.view.projector;
  }

  /**
   * `write` keeps a value that fits `limit`, and gives the packet's size with it. The entity has to wait if only an
   * emptier packet, of size `most`, would hold one more change. It is skipped if it needs an ack first.
   */
  send(
    track: Track,
    resolvedSeq: number,
    write: (value: Value) => number,
    limit: number,
    most: number,
  ): "sent" | "waits" | "skipped" | "oversized" {
    const target = track.entity.value!, wait = track.wait!;
    if (!this.projector.throttles(target)) return "oversized";
    // A part would take away entries that the client shows.
    if (this.backlog.mayShowMore(track)) return "oversized";
    // Building on anything but the newest value that the client may have would take entries back.
    if (track.sentSeq > Math.max(resolvedSeq, wait.sentSeq)) return "skipped";
    const isInFlight = wait.sentSeq > resolvedSeq;
    const last = track.isSpawn ? undefined : isInFlight ? wait.sentValue : track.value;
    // If no part can go, the entity needs a transfer, but not while an earlier part is in flight.
    const withoutPart = isInFlight ? "skipped" : "oversized";
    const pending = this.#rank(track, target, last);
    if (!pending.length) return withoutPart;

    for (let count = Math.min(pending.length >> 1, Math.ceil(this.#lastCount * 1.5) + 1);; count >>= 1) {
      // The entity itself goes before any of its entries. After that, a packet must bring at least one.
      const chosen = new Set(pending.slice(0, count || (last ? 1 : 0)).map(({ name }) => name));
      const value = this.#merge(target, last, "", (name) => chosen.has(name));
      // Old and new entries together may break a size limit that neither does.
      if (value.size === Infinity || this.backlog.sizeGuard?.isFull) return withoutPart;
      const size = write(value);
      if (size <= limit) {
        for (const name of chosen) this.#urgencies.get(track)!.delete(name);
        this.#lastCount = count;
        return "sent";
      }
      if (count === 0) return size <= most ? "waits" : withoutPart;
    }
  }

  #rank(track: Track, target: Value, last: Value | undefined): Pending[] {
    const before = this.#urgencies.get(track), pending: Pending[] = [], highest = new Map<string, number>();
    this.#merge(target, last, "", (name, priority, newIn) => {
      pending.push({ name, urgency: (before?.get(name) ?? 0) + priority, queue: newIn && `${newIn} ${priority}` });
      return false;
    });
    // A new entry that was lost has started again from 0, and must still come before those that the map gained later.
    for (let i = pending.length; i--;) {
      const entry = pending[i], { queue } = entry;
      if (queue) highest.set(queue, entry.urgency = Math.max(entry.urgency, highest.get(queue) ?? 0));
    }
    this.#urgencies.set(track, new Map(pending.map(({ name, urgency }) => [name, urgency])));
    return pending.sort((a, b) => b.urgency - a.urgency);
  }

  /** The target, but with the entries that `takes` passes over as they last were. Removals are always taken. */
  #merge(target: Value, last: Value | undefined, path: string, takes: Takes): Value {
    if (target === last || !this.projector.throttles(target)) return target;
    const parts = target.parts.map((part, index): Part => {
      const old = last?.parts[index], place = `${path}/${index}`;
      if (part instanceof Value) {
        return this.#merge(part, (old as Value)?.id === part.id ? old as Value : undefined, place, takes);
      }
      if (!(part instanceof Collection) || part === old || target.layout.fields[index].kind === "typedArray") {
        return part;
      }
      const priorities = this.projector.priorities.get(part);
      const oldById = new Map((old as Collection | undefined)?.items.map((item) => [item.id, item]));
      const items = part.items.flatMap((item) => {
        const before = oldById.get(item.id), name = `${place}/${item.id}`;
        if (item === before) return item;
        const isTaken = !priorities || takes(name, priorities.get(item.key!.name) ?? 1, before ? undefined : place);
        // An entry that has arrived passes on to the maps inside it.
        if (!isTaken && before && this.projector.throttles(item)) return this.#inner(item, before, name, takes);
        return isTaken ? this.#merge(item, before, name, takes) : before ?? [];
      });
      return sameOrNew(items, part, old as Collection | undefined);
    });
    // What is whole must be the very same object, or it would seem to wait for ever.
    return isSameArray(parts, target.parts) ? target : withParts(target, parts);
  }

  /** The old entry, with what is taken of the named maps inside the new one. */
  #inner(item: Value, before: Value, path: string, takes: Takes): Value {
    const { parts } = this.#merge(item, before, path, takes);
    const isNamedMap = (part: Part) => part instanceof Collection && this.projector.priorities.has(part);
    const mixed = before.parts.map((part, index) => isNamedMap(item.parts[index]) ? parts[index] : part);
    return isSameArray(mixed, before.parts) ? before : withParts(before, mixed);
  }
}

function sameOrNew(items: Value[], ...known: (Collection | undefined)[]): Collection {
  return known.find((collection) => isSameArray(items, collection?.items)) ?? new Collection(items);
}
