import process from "node:process";
import { type ConnectOptions, SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";
import { crowd, World } from "./_crowd.ts";

export const ACK_DELAY = 6;

export interface RoomSetup {
  entities: number;
  moving: number;
  connections: number;
  ticks: number;
  /** Whether all connections get the same packets, so that one receiver can answer for all. */
  areAlike: boolean;
  options(client: number): ConnectOptions<World>;
}

export interface RoomFigures {
  /** Medians for a tick in the second half of the run: acks, capture and all encodes, and one client's receive. */
  sendMs: number;
  receiveMs: number;
  /** Means for a tick in the second half. */
  packetBytes: number;
  allocatedBytes: number;
  /** What the sender and all its connections hold at the end. */
  heldBytes: number;
}

/** Plays a crowd to a room of clients, whose acks come 6 ticks late. */
export function measureRoom(setup: RoomSetup): RoomFigures {
  const { acks, receiveMs } = rehearse(setup), { ticks, areAlike } = setup;
  const { state, step } = crowd(setup.entities, setup.moving);
  const before = heldBytes(), sender = new SnapshotSender(World);
  const connections = Array.from({ length: setup.connections }, (_, i) => sender.connect(setup.options(i)));
  const times: number[] = [], allocations: number[] = [];
  let bytes = 0;
  for (let tick = 0; tick < ticks; tick++) {
    step();
    const due = acks[tick - ACK_DELAY], heap = process.memoryUsage().heapUsed, start = performance.now();
    for (let i = 0; due && i < connections.length; i++) connections[i].acknowledge(due[areAlike ? 0 : i]);
    sender.capture(state);
    for (const connection of connections) bytes += connection.encode().length * +(tick >= ticks / 2);
    times.push(performance.now() - start);
    allocations.push(process.memoryUsage().heapUsed - heap);
  }
  const held = heldBytes() - before;
  for (const connection of connections) connection.close();
  return {
    sendMs: settled(times),
    receiveMs,
    packetBytes: bytes / Math.floor(ticks / 2) / connections.length,
    allocatedBytes: settled(allocations),
    heldBytes: held,
  };
}

/** Runs the room with real receivers and keeps their acks, so that the timed run has the processor's caches to itself. */
function rehearse({ entities, moving, connections, ticks, areAlike, options }: RoomSetup) {
  const { state, step } = crowd(entities, moving), sender = new SnapshotSender(World);
  const clients = Array.from({ length: areAlike ? 1 : connections }, (_, i) => ({
    connection: sender.connect(options(i)),
    receiver: new SnapshotReceiver(World),
  }));
  const acks: Uint8Array[][] = [], times: number[] = [];
  for (let tick = 0; tick < ticks; tick++) {
    step();
    acks[tick - ACK_DELAY]?.forEach((ack, i) => clients[i].connection.acknowledge(ack));
    sender.capture(state);
    acks.push(clients.map(({ connection, receiver }, i) => {
      const packet = connection.encode(), start = performance.now();
      if (!receiver.receive(packet)) throw new Error(`Tick ${tick} was refused: ${receiver.refusal}`);
      if (!i) times.push(performance.now() - start);
      return receiver.ack();
    }));
  }
  return { acks, receiveMs: settled(times) };
}

/** The median of the second half. */
export function settled(values: number[]): number {
  const late = values.slice(values.length / 2).sort((a, b) => a - b);
  return late[late.length >> 1];
}

/** Needs `--expose-gc`. Buffers are freed a collection later than their arrays. */
function heldBytes(): number {
  for (let i = 0; i < 3; i++) (globalThis as { gc?(): void }).gc?.();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}
