import { checkOptions } from "@tickpack/bitstream/options";
import { PackError } from "@tickpack/delta";
import { Encoder, OVERFLOW } from "../_entropy/encoder.ts";
import { MISFIT, misfit } from "../_model/game_map.ts";
import type { MessageKind } from "../_model/protocol.ts";
import { ValueBuilder } from "../_model/value_builder.ts";
import type { Schema } from "../_model/schema.ts";
import { concat, varint } from "../_wire/bytes.ts";
import { FIRST_KIND, MAX_MESSAGE_BYTES, TICK_RECORD } from "../_wire/slice.ts";
import { ValueWriter } from "../_wire/value_writer.ts";
import { explained, withPath } from "./errors.ts";
import type { Batch, MessageQueue } from "./message_queue.ts";
import { Projector } from "./projector.ts";
import type { ViewFeeds } from "./view_feeds.ts";
import { checkPath, type World } from "./world.ts";

/** A message that waits for the next capture. */
interface Letter {
  record: Uint8Array;
  /** Its place among all the letters for that capture. */
  number: number;
  /** The entities of which a connection must see one, and the views that did when it was posted. */
  subjects?: { tables: number[]; key: unknown }[];
  witnesses?: Set<ViewFeeds>;
}

/** Encodes each message once, and at the next capture hands it to the connections that it is for. */
export class PostOffice {
  /** The queue of each open connection, with its view. */
  readonly queues: Map<MessageQueue, ViewFeeds> = new Map();
  #broadcasts: Letter[] = [];
  readonly #addressed = new Map<MessageQueue, Letter[]>();
  #letterCount = 0;
  #broadcastBytes = 0;
  readonly #values = new ValueWriter(new Encoder());
  readonly #projectors = new Map<Schema, Projector>();

  constructor(readonly world: World, readonly kinds: MessageKind[]) {}

  send(name: string, value: unknown, queue: MessageQueue): void {
    const record = this.#recordOf(name, value);
    queue.promise(record.length, this.#broadcastBytes);
    if (!this.#addressed.has(queue)) this.#addressed.set(queue, []);
    this.#addressed.get(queue)!.push({ record, number: this.#letterCount++ });
  }

  broadcast(name: string, value: unknown, options: { seeing?: Record<string, unknown> }): void {
    const { seeing } = checkOptions(options, ["seeing"], "broadcast"), { schema } = this.world.origin;
    const subjects = seeing && Object.entries(seeing).map(([path, key]) => ({ tables: checkPath(schema, path), key }));
    const record = this.#recordOf(name, value);
    if (this.#broadcastBytes + record.length > MAX_MESSAGE_BYTES) {
      throw new RangeError(
        `Cannot broadcast "${name}": over ${MAX_MESSAGE_BYTES} bytes of messages wait for a capture`,
      );
    }
    this.#broadcastBytes += record.length;
    const witnesses = subjects && new Set([...this.queues.values()].filter((view) => sees(view, subjects)));
    this.#broadcasts.push({ record, number: this.#letterCount++, subjects, witnesses });
  }

  /** Call it once a capture's views are decided. Connections that get the same messages share one batch. */
  deliver(): void {
    if (this.#letterCount !== 0) this.#deliverLetters();
  }

  #deliverLetters(): void {
    const broadcasts = this.#broadcasts, isFiltered = broadcasts.some(({ subjects }) => subjects);
    const batches = new Map<ViewFeeds | undefined, Batch | undefined>();
    for (const [queue, view] of this.queues) {
      const own = this.#addressed.get(queue), group = isFiltered ? view : undefined;
      if (!own && batches.has(group)) {
        queue.push(batches.get(group));
        continue;
      }
      const letters = broadcasts.filter((letter) => this.#isFor(letter, view));
      const batch = this.#batchOf(own ? [...letters, ...own].sort((a, b) => a.number - b.number) : letters);
      if (!own) batches.set(group, batch);
      queue.push(batch);
    }
    this.#broadcasts = [];
    this.#addressed.clear();
    this.#letterCount = this.#broadcastBytes = 0;
  }

  /** A message about an entity that the capture has removed goes to those who saw it last. */
  #isFor({ subjects, witnesses }: Letter, view: ViewFeeds): boolean {
    if (!subjects) return true;
    const exists = subjects.some(({ tables, key }) => tables.some((index) => this.world.tables[index].has(key)));
    return exists ? sees(view, subjects) : witnesses!.has(view);
  }

  #batchOf(letters: Letter[]): Batch | undefined {
    if (!letters.length) return;
    const { tick } = this.world, records = letters.map(({ record }) => record);
    return { tick, count: records.length, bytes: concat([[TICK_RECORD], varint(tick), ...records]) };
  }

  /** No view decides about a message, so its secrets are always hidden. */
  #recordOf(name: string, object: unknown): Uint8Array {
    const index = this.kinds.findIndex((kind) => kind.name === name), schema = this.kinds[index]?.schema;
    if (!schema) {
      const names = this.kinds.map(({ name }) => JSON.stringify(name)).join(", ");
      throw new TypeError(`${JSON.stringify(name)} is not in the sender's option messages. It has: ${names || "none"}`);
    }
    const builder = new ValueBuilder(), { encoder } = this.#values;
    if (!this.#projectors.has(schema)) this.#projectors.set(schema, new Projector(schema, new Map(), () => 0));
    try {
      builder.reset(schema.maxItems);
      const value = builder.quantize(schema.layouts[0], object, undefined);
      if (value.size > schema.maxSize) misfit();
      encoder.start(schema.statistics, 0, MAX_MESSAGE_BYTES / 2);
      encoder.learnInside();
      this.#values.start(0);
      this.#values.create(this.#projectors.get(schema)!.project(value, undefined, undefined, undefined), undefined);
      const bytes = encoder.finish();
      return concat([varint(FIRST_KIND + index), varint(bytes.length), bytes]);
    } catch (error) {
      if (error === OVERFLOW) throw new RangeError(`Cannot send "${name}": it is over ${MAX_MESSAGE_BYTES / 2} bytes`);
      const explanation = explained(error, () => schema.type.snap(object));
      throw withPath([name], explanation === MISFIT ? new PackError("it is above a limit of its type.") : explanation);
    }
  }
}

function sees(view: ViewFeeds, subjects: NonNullable<Letter["subjects"]>): boolean {
  return subjects.some(({ tables, key }) => tables.some((index) => view.sees(index, key)));
}
