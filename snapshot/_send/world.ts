import { PackError } from "@tickpack/delta";
import { getKey } from "@tickpack/delta/shape";
import { EMPTY_MAP, gameMapOf, MISFIT, misfit } from "../_model/game_map.ts";
import { breaksSizeLimit } from "../_model/limits.ts";
import type { Origin } from "../_model/origin.ts";
import type { Schema } from "../_model/schema.ts";
import { Capturer } from "./capturer.ts";
import { explained } from "./errors.ts";
import { WorldTable } from "./world_table.ts";

/** By the path of an outermost map, the keys that changed, came or went. */
export type Hints = Record<string, Iterable<unknown> | undefined>;

/** In place of a table's container: the option that holds it is not chosen, or its box is held at its last value. */
const ABSENT = Symbol(), HELD = Symbol();

/** The other entry points find a sender's world under this key. */
export const WORLD: unique symbol = Symbol.for("tickpack.world");

/** The game's world as it was last captured. */
export class World {
  readonly tables: WorldTable[];
  readonly capturer: Capturer = new Capturer();
  /** Each is called once a capture is complete. */
  readonly recorders: (() => void)[] = [];
  /** The open streams, which all hold past values. */
  readonly streams: Set<object> = new Set();
  tick = -1;
  /** How many captures there have been. */
  captures = 0;
  /** Set while the game's getters or its view's callbacks may be running. */
  isCapturing = false;
  /** The game's own state, as of the last capture. */
  state: unknown = undefined;
  /** Set if the last capture failed. Its hints are lost, so the next one reads everything. */
  #hasFailed = false;
  /** Room for the fields of a world that is nothing but tables. */
  readonly #gathered: unknown[] | undefined;

  constructor(readonly origin: Origin) {
    const { width, fields } = origin.schema.tables[0].layout;
    this.#gathered = width === 0 && fields.every(({ kind }) => kind === "table") ? [] : undefined;
    this.capturer.lastId = origin.lastId;
    this.tables = origin.schema.tables.map((table) =>
      new WorldTable(table, this.capturer, origin.entities[table.index])
    );
  }

  /** Throws and changes nothing if the state does not fit, unless it is an entity that `onMisfit` can hear of. */
  capture(state: unknown, tick: number, hints: Hints | undefined, onMisfit?: (error: unknown) => void): void {
    const { tables, capturer, origin: { schema } } = this;
    if (hints) checkHints(schema, hints);
    try {
      this.#read(state, this.#hasFailed ? undefined : hints, onMisfit);
      const mayHaveGrown = this.captures === 0 || tables.some(hasGrown);
      if (mayHaveGrown && breaksSizeLimit(schema, tables, sizeAfterReading, 1)) misfit();
    } catch (error) {
      for (const table of tables) table.reader.undo();
      capturer.finish(false);
      this.#hasFailed = true;
      const explanation = error === MISFIT ? explained(error, () => schema.type.snap(state)) : error;
      if (explanation !== MISFIT) throw explanation;
      throw new PackError("it is above a limit of its type. Send less or raise it.");
    }
    capturer.finish(true);
    this.#hasFailed = false;
    for (let i = 0; i < tables.length; i++) tables[i].apply();
    this.state = state;
    this.tick = tick;
    this.captures++;
    for (let i = 0; i < this.recorders.length; i++) this.recorders[i]();
  }

  /** A box comes before the tables inside it, and reading it finds their containers. */
  #read(state: unknown, hints: Hints | undefined, onMisfit: ((error: unknown) => void) | undefined): void {
    const { tables, capturer } = this, { containers } = capturer;
    capturer.reset(this.origin.schema.maxItems);
    for (let i = 0; i < tables.length; i++) {
      containers[i] = i ? ABSENT : state;
      tables[i].reader.begin();
    }
    for (let i = this.#findsOnlyTables(state) ? 1 : 0; i < tables.length; i++) {
      const { reader, layout: { map, path } } = tables[i], container = containers[i];
      reader.onMisfit = onMisfit;
      if (container === HELD) continue;
      if (container === ABSENT) reader.readMap(EMPTY_MAP, undefined);
      else if (map !== undefined) {
        const hint = hints ? getKey(hints, path) as Hints[string] : undefined;
        reader.readMap(gameMapOf(map, container, reader.places), hint);
      } else if (!reader.readBox(container)) this.#hold(i, state);
    }
  }

  /** A world that is nothing but tables has no value of its own to read. If it does not fit, its box will tell why. */
  #findsOnlyTables(state: unknown): boolean {
    const { row, zeros, fields } = this.tables[0].layout.layout, gathered = this.#gathered;
    try {
      if (gathered === undefined || row.quantize(state, zeros, gathered) === false) return false;
    } catch {
      return false;
    }
    for (let i = 0; i < fields.length; i++) this.capturer.containers[fields[i].tables[0].index] = gathered[i];
    return true;
  }

  /**
   * A box that does not fit keeps its last value, and so do the maps inside it. But box 0, the world's own numbers,
   * holds nothing back. As reading it has failed, the containers of the other tables are found here.
   */
  #hold(box: number, state: unknown): void {
    const { containers } = this.capturer;
    for (const { keys, tables: [table, ...inner] } of this.tables[0].layout.layout.fields) {
      if (!table) continue;
      if (box === 0) containers[table.index] = keys.reduce((part, key) => getKey(Object(part), key), state);
      else if (table.index === box) inner.forEach(({ index }) => containers[index] = HELD);
    }
  }
}

export function checkHints(schema: Schema, hints: Hints): void {
  for (const path of Object.keys(hints)) {
    const keys = hints[path];
    checkPath(schema, path);
    if (keys !== undefined && (typeof keys !== "object" || !keys?.[Symbol.iterator])) {
      throw new TypeError(`Expected the keys of ${JSON.stringify(path)} to be an array or a set`);
    }
  }
}

/** The indices of the outermost maps with a path. Each option of a union may have one. */
export function checkPath({ tables }: Schema, path: string): number[] {
  const indices: number[] = [];
  for (const table of tables) if (table.map && table.path === path) indices.push(table.index);
  if (indices.length) return indices;
  const paths = tables.filter(({ map }) => map).map(({ path }) => JSON.stringify(path)).join(", ");
  throw new TypeError(`${JSON.stringify(path)} names no outermost map. The type has: ${paths || "none"}`);
}

function hasGrown({ reader }: WorldTable): boolean {
  return reader.findings.growth > 0;
}

function sizeAfterReading({ size, reader }: WorldTable): number {
  return size + reader.findings.growth;
}
