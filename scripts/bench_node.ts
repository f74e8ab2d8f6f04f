// Runs the benchmarks on Node, from a bundle, with the arguments of `deno task bench`.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import process from "node:process";
import { scratchFolder } from "./_tools.ts";
import { deno } from "./_workspace.ts";

const file = join(scratchFolder(), "bench.mjs");
deno(["bundle", "--quiet", "--external", "bun:*", "--external", "@mitata/counters", "--output", file, "bench/main.ts"]);
Deno.exit(spawnSync("node", ["--expose-gc", file, ...process.argv.slice(2)], { stdio: "inherit" }).status ?? 1);
