import * as t from "@tickpack/delta";
import { SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";
import { SocketClient, SocketServer } from "../mod.ts";

export const World = t.object({ dots: t.map(t.int(), t.vec2({ step: 1 })) });

export const worldAt = (tick, count = 3) => ({
  dots: new Map(Array.from({ length: count }, (_, id) => [id, { x: (id * 7919 + tick) ** 2 % 9973, y: id }])),
});

/** Gives a test its own clock, and returns a function that moves it. */
export function fakeClock(context) {
  const real = performance.now;
  let now = 0;
  performance.now = () => now;
  context.after(() => performance.now = real);
  return (ms) => now += ms;
}

/** A server and one client. Messages wait in `down` and `up` until `deliver` passes them through `network`. */
export function game({ ordered = true, limits, accept, transport, sender, receiver, network = (all) => all } = {}) {
  sender ??= new SnapshotSender(World);
  receiver ??= new SnapshotReceiver(World);
  const down = [], up = [], log = { down: [], up: [], inputs: [], packets: [], closes: [], refusals: [] };
  const server = new SocketServer(sender, limits);
  const serverEnd = { ordered, send: (bytes) => (down.push(bytes), log.down.push(bytes)), ...transport };
  const remote = server.accept(serverEnd, {
    onPacket: (packet) => log.inputs.push([...packet]),
    onClose: (reason) => log.closes.push(reason),
    ...accept,
  });
  const client = new SocketClient({ ordered, send: (bytes) => (up.push(bytes), log.up.push(bytes)) }, receiver, {
    onPacket: (packet) => log.packets.push([...packet]),
    onRefusal: (refusal) => log.refusals.push(refusal),
  });
  function send(state) {
    sender.capture(state);
    server.flush();
  }
  function deliver() {
    for (const bytes of network(down.splice(0), down)) client.receive(bytes);
    for (const bytes of network(up.splice(0), up)) remote.receive(bytes);
  }
  const tick = (state) => (send(state), deliver());
  return { sender, receiver, server, serverEnd, remote, client, down, up, log, send, deliver, tick };
}
