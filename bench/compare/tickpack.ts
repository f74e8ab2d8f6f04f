import { BitReader, BitWriter } from "@tickpack/bitstream";
import * as t from "@tickpack/delta";
import { SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";
import { seededRandom } from "../traces/random.ts";
import type { Field, Trace, Value } from "../traces/trace.ts";
import { audit } from "./audit.ts";
import type { Codec } from "./codec.ts";

export interface State {
  entities: Map<number, Record<string, Value>>;
}

/** The chance that a packet or an ack is lost on the lossy link. */
const LOSS = 0.05;

/** How many ticks a round trip of 100 ms takes. */
export const roundTripTicks = ({ hz }: Trace) => Math.ceil(hz / 10);

function quantizedType({ type, precision }: Field): t.Type<Value> {
  if (type === "float") return t.float({ step: precision });
  if (type === "quat") return t.quaternion({ step: precision, layout: "array" });
  return t[type]();
}

/** The map that a game with this trace's entities would declare. */
export function mapType({ fields }: Trace): t.Type<State["entities"]> {
  const entity = Object.entries(fields).map(([key, field]) => [key, quantizedType(field)] as const);
  return t.map(t.int(), t.object(Object.fromEntries(entity)));
}

export function worldType(trace: Trace): t.Type<State> {
  return t.object({ entities: mapType(trace) });
}

function prepare(trace: Trace): { type: t.Type<State>; states: State[] } {
  const states = trace.frames.map((frame) => ({ entities: new Map(frame.map((entity) => [entity.id, entity])) }));
  return { type: worldType(trace), states };
}

/** The whole quantized state, each tick. */
export const wholeStates: Codec = (trace) => {
  const { type, states } = prepare(trace);
  return () => {
    let received = type.initial();
    return {
      encode(tick) {
        const writer = new BitWriter();
        type.pack(writer, states[tick]);
        return writer.finish();
      },
      decode: (packet) => received = type.unpack(new BitReader(packet)),
      verify: (tick) => audit(trace, tick, received.entities),
    };
  };
};

/** The difference from the tick before. */
export const deltas: Codec = (trace) => {
  const { type, states } = prepare(trace);
  return () => {
    let received = type.initial();
    return {
      encode: (tick) => t.encodeDelta(type, tick ? states[tick - 1] : type.initial(), states[tick]),
      decode: (packet) => received = t.decodeDelta(type, received, packet),
      verify: (tick) => audit(trace, tick, received.entities),
    };
  };
};

/** Snapshots over a link that loses nothing, such as a WebSocket. */
export const orderedSnapshots: Codec = (trace) => {
  const { type, states } = prepare(trace);
  return () => {
    const sender = new SnapshotSender(type);
    const connection = sender.connect({ ordered: true });
    const receiver = new SnapshotReceiver(type);
    return {
      encode(tick) {
        sender.capture(states[tick], tick);
        return connection.encode();
      },
      decode: (packet) => receiver.receive(packet),
      verify: (tick) => audit(trace, tick, receiver.state.entities),
    };
  };
};

/** Snapshots over a link with a round trip of 100 ms that loses 5% each way. Encoding needs the acks of decoding. */
export const lossySnapshots: Codec = (trace) => {
  const { type, states } = prepare(trace);
  return () => {
    const sender = new SnapshotSender(type);
    const connection = sender.connect();
    const receiver = new SnapshotReceiver(type);
    const { chance } = seededRandom(1);
    const acksByArrival = new Map<number, Uint8Array>();
    let now = 0, delivered = -1;
    return {
      encode(tick) {
        const ack = acksByArrival.get(now = tick);
        if (ack) connection.acknowledge(ack);
        sender.capture(states[tick], tick);
        return connection.encode();
      },
      decode(packet) {
        if (chance(LOSS)) return;
        receiver.receive(packet);
        delivered = now;
        if (!chance(LOSS)) acksByArrival.set(now + roundTripTicks(trace), receiver.ack());
      },
      verify() {
        if (delivered >= 0) audit(trace, delivered, receiver.state.entities);
      },
    };
  };
};
