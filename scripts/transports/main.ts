// Plays a game in Chromium over each real transport, on loopback. An argument picks those whose names contain it.
import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startProgram } from "../../examples/_programs.ts";
import { launchChromium } from "../_browser.ts";
import { bundle, scratchFolder } from "../_tools.ts";
import { deno, ROOT, run } from "../_workspace.ts";
import { INPUTS, type Outcome } from "./game.ts";
import type { ClientName } from "./page.ts";

/** They are large, so they stay out of deno.json, whose packages every user downloads. */
const PACKAGES = {
  "bun": "1.5.0",
  "miniflare": "4.20260426.0",
  "node-datachannel": "0.33.4",
  "socket.io": "4.8.4",
  "ws": "8.23.4",
};

const scratch = scratchFolder(), bun = join(scratch, "node_modules/.bin/bun");
const CHECKS: [name: string, server: string[], client: ClientName, isOrdered: boolean][] = [
  ["WebSocket from ws", ["node", "ws.js"], "webSocket", true],
  ["WebSocket from Deno", [Deno.execPath(), "run", "-A", "deno.js"], "webSocket", true],
  ["WebSocket from Bun", [bun, "bun.js"], "webSocket", true],
  ["WebSocket from workerd", ["node", "workerd.js"], "webSocket", true],
  ["socket.io", ["node", "socket_io.js"], "socketIo", true],
  ["WebRTC, reliable", ["node", "web_rtc.js"], "reliableChannel", true],
  ["WebRTC, lossy", ["node", "web_rtc.js"], "lossyChannel", false],
  [
    "WebTransport from Deno",
    [Deno.execPath(), "run", "-A", "--unstable-net", "web_transport.js"],
    "webTransport",
    false,
  ],
];
const checks = CHECKS.filter(([name]) => name.includes(Deno.args[0] ?? ""));
assert.ok(checks.length, `Expected a part of one of these: ${CHECKS.map(([name]) => name).join("; ")}`);

const manifest = { type: "module", dependencies: PACKAGES, allowScripts: { bun: true } };
writeFileSync(join(scratch, "package.json"), JSON.stringify(manifest));
run("npm", ["install", "--no-audit", "--no-fund"], scratch);
const servers = join(ROOT, "scripts/transports/servers");
const externals = Object.keys(PACKAGES).flatMap((name) => [`--external=${name}`, `--external=${name}/*`]);
deno(["bundle", ...externals, "--outdir", scratch, ...readdirSync(servers)], servers);

// WebTransport needs a secure context, which a page from loopback is.
await using site = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => new Response("A game"));
await using browser = await launchChromium(
  "--allow-loopback-in-peer-connection",
  "--disable-features=WebRtcHideLocalIpsWithMdns",
);
const script = bundle("scripts/transports/page.ts");

for (const [name, [command, ...args], client, isOrdered] of checks) {
  await using server = startProgram(command, args, scratch);
  const url = await server.waitFor(/\w+:\/\/127\S+/);
  await using page = await browser.newPage();
  page.on("console", (message) => console.error(`${name}: ${message.text()}`));
  await page.goto(`http://127.0.0.1:${site.addr.port}/`);
  await page.addScriptTag({ path: join(scratch, "node_modules/socket.io/client-dist/socket.io.js") });
  await page.addScriptTag({ content: script });

  const [{ ordered, snapshots, missedTicks, largest, echoes }, farewell] = await Promise.all([
    page.evaluate<Outcome, string[]>((args) => Reflect.get(globalThis, "playOver")(...args), [client, url]),
    server.waitFor(/Client gone.*/),
  ]);
  // Deno does not notice that a browser has closed its WebTransport session.
  const reason = client === "webTransport" ? "timeout" : "closed";
  assert.equal(farewell, `Client gone: ${reason} after ${INPUTS} inputs`, name);
  assert.equal(ordered, isOrdered, name);
  assert.ok(isOrdered ? echoes === INPUTS : echoes > 0, `${name}: ${echoes} of the game's packets came back`);
  assert.ok(largest > 1000, `${name}: no full packet arrived`);
  console.log(`ok ${name}: ${snapshots} snapshots of up to ${largest} bytes, ${missedTicks} ticks missed`);
}
