// The states that a real socket is hard to put in. `deno task test:transports` plays over the real ones.
import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import { test } from "node:test";
import * as socket from "../mod.ts";

const { fromColyseusSession, fromDataChannel, fromSocketIo, fromWebSocket, fromWebTransport } = socket;

function fakeSocket(properties) {
  const events = new EventEmitter(), sent = [];
  const addEventListener = (type, listener) => events.on(type, listener);
  return { events, sent, addEventListener, send: ([byte]) => sent.push(byte), close() {}, ...properties };
}

for (
  const [from, connecting, open, closed] of [[fromWebSocket, 0, 1, 3], [
    fromDataChannel,
    "connecting",
    "open",
    "closed",
  ]]
) {
  test(`${from.name}() holds what is sent before the socket opens, and drops what is sent after it closes`, () => {
    const fake = fakeSocket({ readyState: connecting, bufferedAmount: 7, binaryType: "blob" }), transport = from(fake);
    // The game's own listener comes first.
    fake.addEventListener("open", () => transport.send([2]));
    transport.listen(assert.fail, assert.fail);
    transport.send([1]);
    assert.deepEqual([fake.sent, transport.bufferedBytes(), fake.binaryType], [[], Infinity, "arraybuffer"]);
    fake.readyState = open;
    fake.events.emit("open");
    assert.equal(transport.bufferedBytes(), 7);
    fake.readyState = closed;
    transport.send([3]);
    assert.deepEqual(fake.sent, [1, 2]);
  });

  test(`${from.name}() reports a socket that has already closed, or that fails`, async () => {
    const late = fakeSocket({ readyState: closed }), failing = fakeSocket({ readyState: connecting }), closes = [];
    from(late).listen(assert.fail, () => closes.push("late"));
    from(failing).listen(assert.fail, () => closes.push("failing"));
    assert.deepEqual(closes, []);
    await null;
    failing.events.emit("error", new Error("refused"));
    assert.deepEqual(closes, ["late", "failing"]);
  });
}

test("fromDataChannel() is ordered only if nothing is ever given up", () => {
  const reliable = { readyState: "open", ordered: true, maxRetransmits: null, maxPacketLifeTime: null };
  const isOrdered = (change, options) => fromDataChannel(fakeSocket({ ...reliable, ...change }), options).ordered;
  assert.equal(isOrdered({}), true);
  for (const change of [{ ordered: false }, { maxRetransmits: 0 }, { maxPacketLifeTime: 50 }]) {
    assert.equal(isOrdered(change), false);
  }
  assert.equal(isOrdered({}, { ordered: false }), false);
  assert.throws(() => isOrdered({}, { orderd: false }), /option "orderd"/);
});

test("fromWebTransport() follows the size of a datagram, and counts the writes that wait", async () => {
  const writes = [], writer = { write: () => new Promise((resolve, reject) => writes.push({ resolve, reject })) };
  const datagrams = { maxDatagramSize: 1169, createWritable: () => ({ getWriter: () => writer }) };
  const transport = fromWebTransport({ datagrams });
  assert.equal(transport.maxBytes, 1169);
  datagrams.maxDatagramSize = 1024;
  assert.equal(transport.maxBytes, 1024);

  for (const size of [1, 10, 100]) transport.send(new Uint8Array(size));
  writes[0].resolve();
  writes[1].reject(new Error("closed"));
  await null;
  assert.equal(transport.bufferedBytes(), 100);
});

test("fromSocketIo() closes a client only once it has stopped reconnecting", () => {
  const fake = Object.assign(new EventEmitter(), { disconnect() {}, active: true });
  let closes = 0;
  fromSocketIo(fake).listen(assert.fail, () => closes++);
  fake.emit("disconnect");
  fake.active = false;
  fake.emit("disconnect");
  assert.equal(closes, 1);
});

test("fromColyseusSession() counts as full while its client is away", () => {
  const clients = new Map(), transport = fromColyseusSession({ clients }, "a", 0);
  assert.equal(transport.bufferedBytes(), Infinity);
  clients.set("a", { ref: { bufferedAmount: 5 } });
  assert.equal(transport.bufferedBytes(), 5);
});

test("each transport refuses a URL in place of its socket", () => {
  const names = Object.keys(socket).filter((name) => name.startsWith("from"));
  assert.equal(names.length, 6);
  for (const name of names) assert.throws(() => socket[name]("ws://127.0.0.1"), new RegExp(`Cannot call ${name}`));
});
