// deno task bench [SUITE...] [TRACE...]
import { readdirSync } from "node:fs";
import process from "node:process";
import { run } from "mitata";
import { loadTrace } from "./traces/load.ts";
import { simulate, WORLDS } from "./traces/simulate.ts";

/** Each other module in this folder is a suite, which exports `register()`. */
const modules = readdirSync(new URL(".", import.meta.url))
  .flatMap((file) => file.match(/^(?!_|main\.)(\w+)\.ts$/)?.[1] ?? [])
  .sort();
const suites = ["compare", ...modules];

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
const timed = modules.filter((name) => chosen.includes(name));
for (const name of timed) await (await import(import.meta.resolve(`./${name}.ts`))).register(traces);
if (timed.length > 0) await run({ throw: true });
