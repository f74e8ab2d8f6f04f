import assert from "node:assert/strict";
import { on, once } from "node:events";
import { after, test } from "node:test";
import { WebSocket } from "ws";
import { Replica } from "./page/replica.ts";
import { FULL, Input } from "./protocol.ts";
import { MAX_VISITORS, startPlayground } from "./server.ts";

const playground = await startPlayground();
after(() => playground[Symbol.asyncDispose]());
const { url } = playground, { port } = new URL(url), options = { timeout: 60_000 };

async function connect(settings = {}, to = url) {
  const socket = new WebSocket(to.replace("http", "ws"), { origin: to, ...settings });
  await once(socket, "open");
  return socket.on("error", () => {});
}

/** Steers right, as the page would, until it has all the fish, its boat has moved and `isDone` holds. */
async function play(socket, replica = new Replica(), settings = { precision: 6, budget: 1200 }, isDone = () => true) {
  const { receiver, prediction } = replica, start = prediction.firstSteer;
  socket.send(replica.input(settings));
  for await (const [bytes] of on(socket, "message", { close: ["close"] })) {
    const predicted = prediction.boat?.position;
    replica.receive(bytes, performance.now());
    if (predicted) assert.deepEqual(prediction.boat.position, predicted);
    if (isDone(receiver.state, bytes) && receiver.state.fish.size === 480 && prediction.firstSteer > start + 5) {
      return assert.ok(receiver.state.boats.get(replica.ownKey).velocity.x > 20);
    }
    prediction.steer({ x: 1, y: 0 }, performance.now());
    socket.send(replica.input(settings));
  }
  assert.fail("The server closed the socket");
}

test("the page is served on loopback, under a policy that forbids eval", options, async () => {
  assert.match(url, /^http:\/\/127\.0\.0\.1:/);
  for (const [path, status] of [["/", 200], ["/main.js", 200], ["/style.css?1", 200], ["/server.ts", 404]]) {
    const response = await fetch(url + path);
    assert.ok(await response.text());
    assert.equal(response.status, status);
    assert.match(response.headers.get("content-security-policy"), /^default-src 'none'; script-src 'self';/);
  }
});

test("a visitor's prediction is exact, and fish stay through a change of precision and budget", options, async () => {
  const socket = await connect(), replica = new Replica();
  await play(socket, replica);
  await play(socket, replica, { precision: 0, budget: 300 }, ({ fish }, packet) => {
    assert.equal(fish.size, 480);
    return packet.length <= 300 && fish.values().every((one) => one.position.x % 1 === 0);
  });
  socket.close();
});

test("a page that reconnects steers its new boat, even after an input for the old one", options, async () => {
  const replica = new Replica(), settings = { precision: 5, budget: 3000 };
  for (let visit = 0; visit < 2; visit++) {
    const socket = await connect();
    socket.send(replica.input(settings));
    replica.rejoin();
    await play(socket, replica, settings, () => !!replica.prediction.boat);
    socket.close();
  }
});

test("junk is skipped", options, async () => {
  const socket = await connect(),
    replica = new Replica(),
    input = Input.decode(replica.input({ precision: 6, budget: 100 }));
  for (const junk of ["text", new Uint8Array(0), Uint8Array.of(1), new Uint8Array(1000).fill(1)]) socket.send(junk);
  socket.send(Input.encode({ ...input, ack: new Uint8Array(8).fill(255) }));
  await play(socket, replica);
  socket.close();
});

test("the highest steer numbers do not stop the server", options, async () => {
  const socket = await connect(), input = Input.decode(new Replica().input({ precision: 6, budget: 100 }));
  socket.send(Input.encode({ ...input, firstSteer: 2 ** 31, steers: Array(9).fill({ x: 1, y: 1 }) }));
  let count = 0;
  for await (const _ of on(socket, "message")) if (++count > 8) break;
  assert.equal(socket.readyState, WebSocket.OPEN);
  socket.close();
});

test("oversized and flooding clients are dropped, and others play on", options, async () => {
  const bystander = await connect();
  const abuses = [
    (socket) => socket.send(new Uint8Array(100_000)),
    (socket) => Array.from({ length: 2000 }, () => socket.send("flood")),
    (socket) => Array.from({ length: 2000 }, () => socket.ping()),
  ];
  for (const abuse of abuses) {
    const socket = await connect();
    abuse(socket);
    await new Promise((resolve) => socket.on("close", resolve));
  }
  await play(bystander);
  bystander.close();
});

test("only the playground's own page may connect", options, async () => {
  const as = (host) => ({ origin: `http://${host}`, headers: { host } });
  for (const settings of [{ origin: "http://other.test" }, { origin: undefined }, as(`other.test:${port}`)]) {
    await assert.rejects(connect(settings), /401/);
  }
  (await connect(as(`localhost:${port}`))).close();
});

test("visitors past the limit are told so", options, async () => {
  await using empty = await startPlayground();
  for (let i = 0; i < MAX_VISITORS; i++) await connect({}, empty.url);
  const late = new WebSocket(empty.url.replace("http", "ws"), { origin: empty.url });
  assert.equal((await once(late, "close"))[0], FULL);
});
