/// <reference lib="deno.unstable" />
import { execFileSync } from "node:child_process";
import { createHash, X509Certificate } from "node:crypto";
import { fromWebTransport } from "@tickpack/socket";
import { serve } from "../game.ts";

// A browser trusts a certificate by its hash if it is P-256 and lasts under 14 days.
const REQUEST = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=localhost";
execFileSync("openssl", [...REQUEST.split(" "), "-keyout", "key.pem", "-out", "cert.pem"], { stdio: "pipe" });
const cert = Deno.readTextFileSync("cert.pem"), key = Deno.readTextFileSync("key.pem");
const hash = createHash("sha256").update(new X509Certificate(cert).raw).digest("base64");

const endpoint = new Deno.QuicEndpoint({ hostname: "127.0.0.1", port: 0 });
const listener = endpoint.listen({ cert, key, alpnProtocols: ["h3"] });
console.log(`https://127.0.0.1:${endpoint.addr.port}/#${hash}`);
for await (const incoming of listener) {
  const session = await Deno.upgradeWebTransport(await incoming.accept());
  await session.ready;
  serve(fromWebTransport(session), { timeout: 10_000 });
}
