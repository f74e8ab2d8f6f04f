// deno task bench ecs [TRACE...]: columns to bytes to columns, beside bitECS's own serializer.
import * as t from "@tickpack/delta";
import { SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";
import { type Column, fromColumns, intoColumns } from "@tickpack/snapshot/ecs";
import { createSoADeserializer, createSoASerializer } from "bitecs/serialization";
import { formatTable } from "./_table.ts";
import { audit } from "./compare/audit.ts";
import { auditCells, columnsOf } from "./compare/columns.ts";
import { bitecsArrays, BUFFER_BYTES, split } from "./compare/peers.ts";
import { mapType } from "./compare/tickpack.ts";
import { simulate, WORLDS } from "./traces/simulate.ts";
import type { Entity, Field, Trace, Value } from "./traces/trace.ts";

const PLAYS = 5;

/** Only `roundTrip` is timed. It returns the packet's length. */
interface Replica {
  store(entity: Entity, id: number): void;
  roundTrip(ids: number[]): number;
  verify(tick: number): void;
}

/** Takes a trace whose ids are below `size`, and returns a function that opens a new link. */
type Contender = (trace: Trace, size: number) => () => Replica;

/** The game's own real values, which the timing then includes quantizing and restoring. */
const tickpack: Contender = (trace, size) => {
  const type = mapType(trace), fields = Object.entries(trace.fields);
  const newColumn = ({ type }: Field): Column<Value>[] =>
    Array.from(
      { length: type === "quat" ? 4 : 1 },
      () => type === "string" ? [] : type === "bool" ? new Uint8Array(size) : new Float64Array(size),
    );
  const nest = (all: Column<Value>[][]) =>
    Object.fromEntries(fields.map(([key, { type }], i) => [key, type === "quat" ? all[i] : all[i][0]]));

  return () => {
    const [sent, received] = [0, 1].map(() => fields.map(([, field]) => newColumn(field)));
    const sender = new SnapshotSender(type), receiver = new SnapshotReceiver(type as t.AnyType);
    const connection = sender.connect({ ordered: true }), sink = intoColumns(receiver, "", nest(received));
    let present: number[] = [];
    const state = fromColumns(type, nest(sent) as never, () => present);
    const entityOf = (id: number) =>
      Object.fromEntries(fields.map(([key, { type }], i) => {
        const cells = received[i].map((column) => column[id]);
        return [key, type === "quat" ? cells as number[] : type === "bool" ? !!cells[0] : cells[0]];
      }));
    return {
      store: (entity, id) =>
        fields.forEach(([key], i) => {
          const value = entity[key];
          sent[i].forEach((column, part) => column[id] = Array.isArray(value) ? value[part] : value);
        }),
      roundTrip(ids) {
        present = ids;
        sender.capture(state);
        const packet = connection.encode();
        receiver.receive(packet);
        return packet.length;
      },
      verify: (tick) => audit(trace, tick, new Map([...sink.ids.keys()].map((id) => [id, entityOf(id)]))),
    };
  };
};

/** Diff mode on the narrowest integers, which are quantized outside the timing. Spawns and removals are not counted. */
const bitecs: Contender = (trace, size) => {
  const columns = columnsOf(trace), buffer = new ArrayBuffer(BUFFER_BYTES);
  return () => {
    const sent = bitecsArrays(columns, size), received = bitecsArrays(columns, size);
    const serialize = createSoASerializer(split(sent, 32), { diff: true, buffer });
    const deserialize = createSoADeserializer(split(received, 32), { diff: true });
    return {
      store: (entity, id) => columns.forEach(({ read }, i) => (sent[i] as Column<unknown>)[id] = read(entity)),
      roundTrip(ids) {
        const packet = serialize(ids);
        deserialize(packet);
        return packet.byteLength;
      },
      verify: (tick) => auditCells(columns, trace.frames[tick], (id, i) => received[i][id]),
    };
  };
};

/** Bytes and microseconds per tick: the median of several plays, after one that verifies every tick. */
function measure(open: () => Replica, { frames }: Trace): [number, number] {
  const queries = frames.map((frame) => frame.map(({ id }) => id));
  let bytes = 0;
  const times = Array.from({ length: PLAYS + 1 }, (_, play) => {
    const replica = open();
    let time = bytes = 0;
    frames.forEach((frame, tick) => {
      for (const entity of frame) replica.store(entity, entity.id);
      const start = performance.now();
      bytes += replica.roundTrip(queries[tick]);
      time += performance.now() - start;
      if (!play) replica.verify(tick);
    });
    return time;
  });
  return [bytes / frames.length, times.slice(1).sort((a, b) => a - b)[PLAYS >> 1] * 1000 / frames.length];
}

export function print(traces: readonly Trace[] = []): void {
  const rows = (traces.length > 0 ? traces : WORLDS.map((world) => simulate(world))).map((original) => {
    const slots = new Map<number, number>();
    const slotOf = (id: number) => slots.get(id) ?? slots.set(id, slots.size).size - 1;
    const frames = original.frames.map((frame) => frame.map((entity) => ({ ...entity, id: slotOf(entity.id) })));
    const trace = { ...original, frames };
    const [ours, theirs] = [tickpack, bitecs].map((contender) => measure(contender(trace, slots.size), trace));
    const figures = [0, 1].flatMap((
      i,
    ) => [ours[i].toFixed(1), theirs[i].toFixed(1), `${(theirs[i] / ours[i]).toFixed(2)}x`]);
    return [trace.name.replace(/\p{Cc}/gu, " "), ...figures];
  });
  const header = ["Columns, per tick", "Bytes", "bitECS", "Smaller", "Round trip, µs", "bitECS", "Faster"];
  console.log(`${formatTable(header, rows)}\n`);
}
