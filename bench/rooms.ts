// Server time in large worlds, where both libraries are told what moved.
import { type ConnectOptions, SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";
import { colyseusRoom } from "./_colyseus_room.ts";
import { World } from "./_crowd.ts";
import { ACK_DELAY, settled } from "./_room.ts";
import { type Room, type Scene, sceneOf } from "./_scene.ts";
import { formatTable } from "./_table.ts";

const TICKS = 240;

const ROOMS = [
  { name: "10,000 units, 1% moving, one shared stream", scene: () => sceneOf(10_000, 0.01, 0), ordered: true },
  { name: "5,000 units, 25% moving, 200 ordered views", scene: () => sceneOf(5000, 0.25, 200), ordered: true },
  { name: "5,000 units, 25% moving, 200 lossy views", scene: () => sceneOf(5000, 0.25, 200), ordered: false },
];

/** `acks` has each client's ack for each tick so far. */
function tickpackRoom({ state, moving, sights }: Scene, ordered: boolean, acks: Uint8Array[][]): Room {
  const sender = new SnapshotSender(World), link: ConnectOptions<World> = ordered ? { ordered } : { maxBytes: 1100 };
  const views = sights.length ? sights.map(({ keys }) => ({ units: { keys: () => keys } })) : [undefined];
  const connections = views.map((view) => sender.connect({ ...link, view }));
  let tick = 0;
  return () => {
    acks[tick - ACK_DELAY]?.forEach((ack, client) => connections[client].acknowledge(ack));
    sender.capture(state, tick, tick++ ? { changed: { units: moving } } : undefined);
    return connections.map((connection) => connection.encode());
  };
}

/** Real receivers answer a run of their own, so that the timed one has the processor's caches to itself. */
function acksOf(scene: Scene): Uint8Array[][] {
  const acks: Uint8Array[][] = [], room = tickpackRoom(scene, false, acks);
  const receivers = scene.sights.map(() => new SnapshotReceiver(World));
  for (let tick = 0; tick < TICKS; tick++) {
    scene.step();
    acks.push(
      room().map((packet, client) => {
        if (!receivers[client].receive(packet)) throw new Error(`Tick ${tick} was refused`);
        return receivers[client].ack();
      }),
    );
  }
  return acks;
}

/** The median milliseconds of a tick and the median bytes of a packet, once they have settled. */
function measure(scene: Scene, room: Room): [number, number] {
  const times: number[] = [], sizes: number[] = [];
  for (let tick = 0; tick < TICKS; tick++) {
    scene.step();
    const start = performance.now(), packets = room();
    times.push(performance.now() - start);
    sizes.push(packets.reduce((sum, { length }) => sum + length, 0) / packets.length);
  }
  return [settled(times), settled(sizes)];
}

export function print(): void {
  const rows = ROOMS.map(({ name, scene: newScene, ordered }) => {
    const acks = ordered ? [] : acksOf(newScene());
    const race = () => {
      const [ours, theirs] = [newScene(), newScene()];
      return [measure(ours, tickpackRoom(ours, ordered, acks)), measure(theirs, colyseusRoom(theirs))];
    };
    // The first race warms the code up.
    const [, ...races] = [race(), race(), race(), race()];
    const [[ms, bytes], [peerMs, peerBytes]] = races.sort((a, b) => a[0][0] / a[1][0] - b[0][0] / b[1][0])[1];
    return [name, ms.toFixed(3), peerMs.toFixed(3), bytes.toFixed(0), peerBytes.toFixed(0)];
  });
  const header = ["Room", "tickpack, ms", "Colyseus, ms", "tickpack, B", "Colyseus, B"];
  console.log(`A server's tick, and one client's packet.\n\n${formatTable(header, rows)}\n`);
}
