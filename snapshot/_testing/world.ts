// A small game, and checks that the behaviour tests share.
import assert from "node:assert/strict";
import * as t from "@tickpack/delta";

// deno-lint-ignore no-explicit-any
type Value = any;

export const Player = t.object({
  name: t.string(),
  position: t.vec2({ step: 0.25 }),
  health: t.int({ min: 0, max: 100 }),
});
export const World = t.object({ round: t.int(), players: t.map(t.int(), Player) });

/** The options of `connect` for each kind of link. */
export const LINKS = Object.entries({ "an ordered link": { ordered: true }, "a lossy link": {} });

export const range = (length: number, from = 0): number[] => Array.from({ length }, (_, i) => from + i);
export const mapOf = (keys: Value[], make: (key: Value) => Value) => new Map(keys.map((key) => [key, make(key)]));

/** A number below 1000 that cannot be predicted from those for nearby arguments. */
export function noise(a: number, b = 0): number {
  const mixed = Math.imul(a + Math.imul(b + 1, 0x85ebca6b), 0x9e3779b1);
  return (Math.imul(mixed ^ mixed >>> 15, 0x2c1b3c6d) >>> 12) % 1000;
}

/** The world at a tick, already on the grid. Players move, and every few ticks one leaves and another comes. */
export function worldAt(tick: number, count = 3) {
  const player = (id: number) => ({
    name: `player ${id % 7}`,
    position: { x: tick / 4 + id, y: noise(tick, id) },
    health: (id + (tick >> 2)) % 101,
  });
  return { round: tick >> 4, players: mapOf(range(count, tick >> 3), player) };
}

/** Sends the worlds of some ticks, checks each and acknowledges it. Returns the packets. */
export function play({ send, ack, receiver }: Value, ticks: number[], at: Value = worldAt): Uint8Array[] {
  return ticks.map((tick) => {
    const packet = send(at(tick), tick);
    assertShows(receiver, tick, at);
    ack();
    return packet;
  });
}

export function assertShows(receiver: Value, tick: number, at: Value = worldAt): void {
  assert.equal(receiver.tick, tick);
  assert.deepEqual(receiver.state, at(tick));
}

/** Checks that a packet is refused and changes neither state nor tick. Returns the refusal. */
export function refusalOf(receiver: Value, packet: unknown): string {
  const before = structuredClone([receiver.tick, receiver.state]);
  assert.equal(receiver.receive(packet), false);
  assert.deepEqual([receiver.tick, receiver.state], before);
  return receiver.refusal;
}

/** Finds the packet that brings a late joiner into a shared encoding, by its size. */
export function indexOfHandover(packets: Uint8Array[]): number {
  return packets.findIndex((packet, i) => i > 0 && packet.length > 4 * packets[i - 1].length + 40);
}
