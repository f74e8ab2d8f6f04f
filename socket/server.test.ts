import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";
import fc from "fast-check";
import { fakeClock, game, World, worldAt } from "./_testing/game.ts";
import { SocketClient, SocketServer } from "./mod.ts";

test("ticks are skipped while a buffer is full, and the client catches up with no resync", (context) => {
  let buffered = 0;
  const wait = fakeClock(context), { receiver, log, tick } = game({ transport: { bufferedBytes: () => buffered } });
  for (let i = 0; i < 12; i++, wait(10_000)) {
    buffered = i % 4 === 3 ? 16_384 : 16_385;
    tick(worldAt(i));
  }
  assert.deepEqual(receiver.state, worldAt(11));
  assert.deepEqual([log.down.length, log.up, log.closes], [3, [], []]);
  buffered = Infinity;
  for (let i = 0; i < 5; i++, wait(10_000)) tick(worldAt(i));
  assert.deepEqual(log.closes, ["timeout"]);
});

test("closing frees the connection and closes the socket, once", () => {
  let closes = 0, onClose;
  const transport = { listen: (_, listener) => onClose = listener, close: () => (closes++, onClose()) };
  const { server, remote, log, tick } = game({ transport });
  assert.deepEqual([...server.clients], [remote]);
  server.close();
  remote.send(Uint8Array.of(1));
  remote.receive(Uint8Array.of(0, 1));
  tick(worldAt(0));
  assert.deepEqual([closes, server.clients.size, log.closes, log.down, log.inputs], [1, 0, ["closed"], [], []]);
  assert.throws(() => remote.connection.encode(), /closed connection/);
});

test("an ordered client is closed just past the limits of size and rate", (context) => {
  const wait = fakeClock(context), large = game(), fast = game();
  for (const size of [4096, 4097]) large.client.send(new Uint8Array(size));
  large.deliver();
  assert.deepEqual([large.log.inputs.length, large.log.closes], [1, ["too-large"]]);

  for (let i = 0; i < 2000; i++) fast.remote.receive("junk");
  wait(1000);
  for (let i = 0; i < 501; i++) fast.remote.receive(Uint8Array.of(0));
  assert.deepEqual([fast.log.inputs.length, fast.log.closes], [500, ["too-fast"]]);
});

test("junk in either direction stops nothing", (context) => {
  const wait = fakeClock(context);
  const framed = fc.tuple(fc.nat(8), fc.uint8Array({ minLength: 1, maxLength: 14 })).map(([kind, rest]) =>
    Uint8Array.of(kind, ...rest)
  );
  const property = fc.property(fc.boolean(), fc.array(fc.oneof(framed, framed, fc.anything())), (ordered, junk) => {
    const { remote, client, receiver, log, tick } = game({ ordered });
    for (const data of junk) remote.receive(data), client.receive(data), tick(worldAt(0));
    for (let i = 0; i < 5; i++, wait(5000)) tick(worldAt(i));
    assert.deepEqual([receiver.state, log.closes], [worldAt(4), []]);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a socket or a handler that throws costs the other clients nothing", () => {
  const sender = new SnapshotSender(World), server = new SocketServer(sender), sent = [];
  const onClose = (reason, error) => assert.fail(`${reason}: ${error.message}`);
  server.accept({ ordered: true, send: () => assert.fail("broken") }, { onClose });
  server.accept({ ordered: true, send: (bytes) => sent.push(bytes) });
  sender.capture(worldAt(0));
  assert.throws(() => server.flush(), /error: broken/);
  assert.deepEqual([sent.length, server.clients.size], [1, 1]);
});

test("a client whose messages overflow is closed", () => {
  const sender = new SnapshotSender(World, { messages: { blob: t.bytes() } });
  const { remote, log, send } = game({ ordered: false, sender });
  for (let i = 0; i < 1000 && !remote.isClosed; i++) {
    sender.broadcast("blob", new Uint8Array(30_000));
    send(worldAt(0));
  }
  assert.deepEqual(log.closes, ["error"]);
});

test("a view reaches the connection", () => {
  const { receiver, tick } = game({ accept: { view: { dots: { keys: () => [1] } } } });
  tick(worldAt(0));
  assert.deepEqual([...receiver.state.dots.keys()], [1]);
});

test("mistakes are explained, and close nobody", () => {
  const { sender, server, log } = game(), transport = { ordered: true, send() {} };
  const receiver = new SnapshotReceiver(World);
  assert.throws(() => server.flush(), /before the first capture/);
  assert.throws(() => new SocketServer(World), /expected a SnapshotSender/);
  assert.throws(() => new SocketServer(sender, { timeOut: 5 }), /option "timeOut"/);
  assert.throws(() => new SocketServer(sender, { timeout: NaN }), /timeout NaN/);
  assert.throws(() => server.accept({ readyState: 1, send() {} }), /fromWebSocket\(socket\)/);
  assert.throws(() => server.accept({ ...transport, readyState: "open" }), /expected a transport/);
  assert.throws(() => server.accept(transport, { ordered: true }), /option "ordered"/);
  assert.throws(() => server.accept(transport, { onPacket: 1 }), /onPacket to be a function/);
  assert.throws(() => new SocketClient(transport, World), /expected a SnapshotReceiver/);
  assert.throws(() => new SocketClient(transport, receiver, { onMessage() {} }), /option "onMessage"/);
  assert.deepEqual([server.clients.size, log.closes], [1, []]);
});
