import assert from "node:assert/strict";
import { on, once } from "node:events";
import { after, test } from "node:test";
import { WebSocket } from "ws";
import { Replica } from "./page/replica.ts";
import { Input, Update } from "./protocol.ts";
import { MAX_VISITORS, startPlayground } from "./server.ts";

const playground = await startPlayground();
after(() => playground[Symbol.asyncDispose]());
const { url } = playground, { port } = new URL(url), options = { timeout: 60_000 };

async function connect(settings = {}, to = url) {
  const socket = new WebSocket(to.replace("http", "ws"), { origin: to, ...settings });
  await once(socket, "open");
  return socket.on("error", () => {});
}

/** Steers right, as the page would, until it has all the fish and its boat has moved. */
async function play(socket, stream = { id: 0, precision: 6, budget: 1200 }) {
  const replica = new Replica(stream), { receiver } = replica;
  const send = () => socket.send(Input.encode({ stream, ack: receiver.ack(), steer: { x: 1, y: 0 } }));
  send();
  for await (const [bytes] of on(socket, "message", { close: ["close"] })) {
    const update = Update.decode(bytes);
    if (update.stream !== stream.id) continue;
    assert.ok(update.snapshot.length <= stream.budget);
    replica.receive(update.snapshot, performance.now());
    if (receiver.state.fish.size === 480 && receiver.state.boats.get(update.boat)?.position.x > 61) {
      return receiver.state;
    }
    send();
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

test("a visitor steers, and can change precision and budget", options, async () => {
  const socket = await connect(), isCoarse = ({ fish }) => fish.values().every((one) => one.position.x % 1 === 0);
  assert.ok(!isCoarse(await play(socket)));
  assert.ok(isCoarse(await play(socket, { id: 1, precision: 0, budget: 300 })));
  socket.close();
});

test("junk is skipped", options, async () => {
  const socket = await connect(), stream = { id: 0, precision: 6, budget: 1200 };
  for (const junk of ["text", new Uint8Array(0), Uint8Array.of(1), new Uint8Array(1000).fill(1)]) socket.send(junk);
  socket.send(Input.encode({ stream, ack: new Uint8Array(8).fill(255), steer: { x: 0, y: 0 } }));
  await play(socket, stream);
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

test("visitors past the limit are refused", options, async () => {
  await using empty = await startPlayground();
  for (let i = 0; i < MAX_VISITORS; i++) await connect({}, empty.url);
  await assert.rejects(connect({}, empty.url), /401/);
});
