// Prints the size of a browser client's bundle. It fails if that passes the ceiling, or holds sending code.
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { bundle } from "./_tools.ts";
import { deno } from "./_workspace.ts";

const CLIENT = "scripts/sizes/client.ts";
/** Gzipped bytes. The target is the size of Colyseus's decoder. */
const TARGET = 27_000, CEILING = 53_500;
const SENDING = /^snapshot\/(_send\/|sender\.ts|_entropy\/encoder\.ts|_wire\/value_writer\.ts)/;

const minified = new TextEncoder().encode(bundle(CLIENT));
const gzipped = gzipSync(minified, { level: 9 }).length;
console.log(`A browser client is ${minified.length} bytes minified, and ${gzipped} gzipped.`);
console.log(`The target of ${TARGET} is ${gzipped < TARGET ? "met" : "missed"}. The ceiling is ${CEILING}.`);
assert.ok(gzipped <= CEILING, "The client has grown past the ceiling");

// Unless it minifies, the bundler names each file above the code that it kept of it.
const files: string[] = deno(["bundle", "--platform=browser", CLIENT]).match(/(?<=^\/\/ )\S+\.ts$/gm) ?? [];
assert.ok(files.includes("snapshot/receiver.ts"), "The bundle no longer names its files");
assert.deepEqual(files.filter((file) => SENDING.test(file)), [], "The client holds sending code");
