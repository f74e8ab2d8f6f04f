// Other libraries, each set up for its fewest bytes at the trace's precision.
import { Decoder, Encoder, schema, t } from "@colyseus/schema";
import { createSoADeserializer, createSoASerializer, str } from "bitecs/serialization";
import { Packr } from "msgpackr";
import type { Entity } from "../traces/trace.ts";
import type { Codec } from "./codec.ts";
import { auditCells, type Cell, type Column, columnsOf } from "./columns.ts";

export const BUFFER_BYTES = 1 << 24;

/** Splits a row, as both libraries limit how many fields one structure has. */
export function split<T>(row: readonly T[], size: number): Record<string, T>[] {
  const named = row.map((item, column) => [`c${column}`, item] as const);
  const length = Math.ceil(row.length / size);
  return Array.from({ length }, (_, part) => Object.fromEntries(named.slice(part * size, (part + 1) * size)));
}

/** Colyseus Schema: a map of schema instances, whose changed fields travel whole. */
export const colyseus: Codec = (trace) => {
  const PART = 56;
  const columns = columnsOf(trace);
  const [own, ...rest] = split(columns.map(({ storage }) => t[storage]()), PART);
  const children = Object.fromEntries(rest.map((fields, i) => [`part${i + 1}`, schema(fields, `Part${i + 1}`)]));
  const Row = schema({ ...own, ...children }, "Row");
  const State = schema({ rows: t.map(Row) }, "State");
  const paths = columns.map((_, i) => `row${i < PART ? "" : `.part${Math.floor(i / PART)}`}.c${i}`);
  const assign = new Function("row", "entity", columns.map(({ source }, i) => `${paths[i]} = ${source}`).join(";"));
  const getters = paths.map((path) => new Function("row", `return ${path}`));
  Encoder.BUFFER_SIZE = BUFFER_BYTES;

  return () => {
    const sent = new State(), received = new State();
    const encoder = new Encoder(sent), decoder = new Decoder(received);
    const rows = new Map<number, InstanceType<typeof Row>>();
    function spawn(id: number) {
      const row = new Row();
      rows.set(id, row);
      sent.rows.set(String(id), row);
      return row;
    }
    // A game knows what it removes, so the search is kept out of the timing.
    const departures = trace.frames.map((frame, tick) => {
      const present = new Set(frame.map(({ id }) => id));
      return trace.frames[tick - 1]?.filter(({ id }) => !present.has(id)) ?? [];
    });
    return {
      encode(tick) {
        for (const { id } of departures[tick]) {
          rows.delete(id);
          sent.rows.delete(String(id));
        }
        for (const entity of trace.frames[tick]) assign(rows.get(entity.id) ?? spawn(entity.id), entity);
        const packet = encoder.encode().slice();
        encoder.discardChanges();
        return packet;
      },
      decode: (packet) => packet.length > 0 && decoder.decode(packet),
      verify: (tick) => auditCells(columns, trace.frames[tick], (id, i) => getters[i](received.rows.get(String(id)))),
    };
  };
};

const ARRAYS = { int8: Int8Array, int16: Int16Array, int32: Int32Array, float64: Float64Array, boolean: Uint8Array };

export function bitecsArrays(columns: readonly Column[], size: number) {
  return columns.map(({ storage }) => storage === "string" ? str([]) : new ARRAYS[storage](size));
}

/** bitECS: a diff of component arrays. Spawns and removals take a second stream, which is not counted. */
export const bitecs: Codec = (trace) => {
  const columns = columnsOf(trace);
  const ids = new Set(trace.frames.flatMap((frame) => frame.map(({ id }) => id)));
  const slots = new Map([...ids].map((id, slot) => [id, slot]));
  const queries = trace.frames.map((frame) => frame.map(({ id }) => slots.get(id)!));
  const statements = columns.map(({ source }, i) => `arrays[${i}][slot] = ${source}`);
  const assign = new Function("arrays", "slot", "entity", statements.join(";"));
  const buffer = new ArrayBuffer(BUFFER_BYTES);

  return () => {
    const sent = bitecsArrays(columns, ids.size), received = bitecsArrays(columns, ids.size);
    const serialize = createSoASerializer(split(sent, 32), { diff: true, buffer });
    const deserialize = createSoADeserializer(split(received, 32), { diff: true });
    return {
      encode(tick) {
        trace.frames[tick].forEach((entity, i) => assign(sent, queries[tick][i], entity));
        return new Uint8Array(serialize(queries[tick]));
      },
      decode: (packet) => deserialize(packet.buffer as ArrayBuffer),
      verify: (tick) => auditCells(columns, trace.frames[tick], (id, i) => received[i][slots.get(id)!]),
    };
  };
};

/** msgpackr: the whole quantized state each tick, as arrays without keys. */
export const msgpackr: Codec = (trace) => {
  const columns = columnsOf(trace);
  const cells = columns.map(({ source }) => source);
  const toRow = new Function("entity", `return [entity.id, ${cells}]`) as (entity: Entity) => Cell[];
  return () => {
    const packr = new Packr();
    let received: Cell[][] = [];
    return {
      encode: (tick) => packr.pack(trace.frames[tick].map(toRow)),
      decode: (packet) => received = packr.unpack(packet),
      verify(tick) {
        const rows = new Map(received.map((row) => [row[0], row]));
        auditCells(columns, trace.frames[tick], (id, i) => rows.get(id)?.[i + 1]);
      },
    };
  };
};
