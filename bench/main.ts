// deno task bench [SUITE...] [TRACE...]
import process from "node:process";
import { run } from "mitata";
import { loadTrace } from "./traces/load.ts";
import { simulate, WORLDS } from "./traces/simulate.ts";

/** Suites that register their cases with mitata. */
const CASES = {
  bits: () => import("./bits.ts"),
  quantize: () => import("./quantize.ts"),
  types: () => import("./types.ts"),
  packets: () => import("./packets.ts"),
  snapshot_extras: () => import("./snapshot_extras.ts"),
};
/** Suites that print tables of their own. */
const TABLES = {
  ecs: () => import("./ecs.ts"),
  rooms: () => import("./rooms.ts"),
  scale: () => import("./scale.ts"),
  large_room: () => import("./large_room.ts"),
};
const suites = ["compare", ...Object.keys(TABLES), ...Object.keys(CASES)];

function loadOrExit(path: string) {
  try {
    return loadTrace(path);
  } catch (error) {
    console.error(`${(error as Error).message}\nUsage: deno task bench [${suites.join(" | ")} | TRACE]...`);
    process.exit(1);
  }
}

const args = process.argv.slice(2);
const chosen = args.length > 0 ? args : suites;
const traces = args.filter((arg) => !suites.includes(arg)).map(loadOrExit);

if (chosen.includes("compare") || traces.length > 0 && !chosen.includes("ecs")) {
  const { compare } = await import("./compare/compare.ts");
  await compare(traces.length > 0 ? traces : WORLDS.map((world) => simulate(world)));
}
for (const [name, load] of Object.entries(TABLES)) if (chosen.includes(name)) await (await load()).print(traces);
const timed = Object.entries(CASES).filter(([name]) => chosen.includes(name));
for (const [, load] of timed) (await load()).register();
if (timed.length > 0) await run({ throw: true });
