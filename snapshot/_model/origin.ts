import { crc32 } from "@tickpack/bitstream/crc32";
import { compareValues } from "./compare.ts";
import { gameMapOf, MISFIT, misfit } from "./game_map.ts";
import { mapKeyOf } from "./keys.ts";
import type { TableLayout } from "./layout.ts";
import type { Protocol } from "./protocol.ts";
import type { Schema } from "./schema.ts";
import { Collection, type MapKey, type Part, Value, zeroOf } from "./value.ts";
import { ValueBuilder } from "./value_builder.ts";

/** The entities of each table by key, in order. That of a box has the key undefined. */
export type Entities = Map<unknown, Value>[];

/** In place of the hash of an `initial` world that the sender has, but does not use on this link. */
export const WAIVED = -1;

/** The world that both ends hold before the first packet: the game's `initial` one, or else all zeros. */
export class Origin {
  readonly schema: Schema;
  readonly entities: Entities;
  /** Tells whether two ends have the same. */
  readonly hash: number;
  /** No value in it has a higher id. */
  readonly lastId: number;

  constructor(readonly protocol: Protocol, initial: unknown, isWaived = false) {
    const schema = this.schema = protocol.schema;
    const builder = new ValueBuilder();
    if (initial === undefined) {
      this.hash = isWaived ? WAIVED : 0;
      this.entities = schema.tables.map(({ map, layout }) => new Map(map ? [] : [[undefined, zeroOf(layout)]]));
      // The chunks of an array of fixed length count from 1.
      this.lastId = Math.max(0, ...schema.fields.map(({ shape }) => shape.kind === "typedArray" ? shape.minLength : 0));
      return;
    }
    const tables = quantizeWorld(schema, initial, builder), hash = new Hash();
    for (const values of tables) hash.addPart(new Collection(values));
    this.entities = tables.map((values) => new Map(values.map((value) => [value.key?.name, value])));
    this.hash = hash.crc;
    this.lastId = builder.lastId;
  }
}

/** The entities of each table, sorted by key. Throws a `PackError` if the world does not fit its type. */
function quantizeWorld({ tables, type, maxItems }: Schema, world: unknown, builder: ValueBuilder): Value[][] {
  const { containers } = builder;
  builder.sortsMaps = true;
  builder.reset(maxItems);
  containers[0] = world;
  try {
    return tables.map((table, i) => i in containers ? quantizeTable(table, containers[i], builder) : []);
  } catch (error) {
    type.snap(world);
    throw error === MISFIT ? new RangeError("Cannot use the initial world: it is above the size limit") : error;
  }
}

function quantizeTable({ map, layout }: TableLayout, container: unknown, builder: ValueBuilder): Value[] {
  if (!map) return [builder.quantize(layout, container, undefined)];
  const gameMap = gameMapOf(map, container), values = new Map<unknown, Value>();
  gameMap.forEach((object, gameKey) => {
    const key: MapKey = mapKeyOf(map, builder.quantize(map.keyLayout!, gameKey, undefined));
    if (values.has(key.name)) misfit();
    values.set(key.name, builder.quantize(layout, object, undefined, key, gameMap.access));
  });
  return [...values.values()].sort(compareValues);
}

/** The CRC-32 of a run of numbers, each as a little-endian double. */
class Hash {
  crc = 0;
  readonly #bytes = new Uint8Array(8);
  readonly #view = new DataView(this.#bytes.buffer);

  add(number: number): void {
    this.#view.setFloat64(0, number, true);
    this.crc = crc32(this.#bytes, 0, 8, this.crc);
  }

  addPart(part: Exclude<Part, Value | undefined>): void {
    this.add(part.length);
    if (part instanceof Collection) return part.items.forEach((item) => this.#addValue(item));
    for (let i = 0; i < part.length; i++) this.add(typeof part === "string" ? part.charCodeAt(i) : part[i]);
  }

  #addValue({ key, codes, parts, layout }: Value): void {
    if (key) this.#addValue(key.value);
    for (const code of codes) this.add(code);
    for (const { index, layouts } of layout.codedFields) {
      const part = parts[index]!;
      if (!(part instanceof Value)) this.addPart(part);
      else {
        this.add(layouts.indexOf(part.layout));
        this.#addValue(part);
      }
    }
  }
}
