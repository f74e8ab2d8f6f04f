// npm run demo [-- FILE]
import process from "node:process";
import { BandwidthReport } from "@tickpack/snapshot/report";
import { formatTable } from "../bench/_table.ts";
import { worldType } from "../bench/compare/tickpack.ts";
import { loadTrace } from "../bench/traces/load.ts";
import { simulate } from "../bench/traces/simulate.ts";
import { describe, type Trace } from "../bench/traces/trace.ts";
import { arena } from "../bench/traces/worlds.ts";
import { runStages, type Stage } from "./stages.ts";

const USAGE = "Usage: npm run demo [-- FILE], or deno task demo [FILE]. FILE is a trace: see bench/README.md.";

function saving({ bytesPerTick, after }: Stage): string {
  if (!after?.bytesPerTick) return "";
  const percent = 100 * (1 - bytesPerTick / after.bytesPerTick);
  return `${Math.abs(percent).toFixed(0)}% ${percent < 0 ? "more" : "less"} than ${after.name}`;
}

function show(trace: Trace): void {
  console.log(`${describe(trace)}\n`);
  const { stages, packets } = runStages(trace);
  const rows = stages.map((stage) => [
    stage.name,
    stage.bytesPerTick.toFixed(1),
    (stage.bytesPerTick * 8 * trace.hz / 1000).toFixed(1),
    saving(stage),
  ]);
  console.log(formatTable(["Stage", "Bytes/tick", "kbit/s", "Saving"], rows));
  console.log("\nEvery state that arrived matched what was sent, within each field's precision.");

  const report = new BandwidthReport(worldType(trace));
  for (const packet of packets) report.add(packet);
  console.log(`\nWhere the bits of the ordered snapshots go:\n\n${report.table()}`);
}

const [file, ...rest] = process.argv.slice(2);
try {
  if (rest.length > 0) throw new Error(USAGE);
  if (file === "--help" || file === "-h") console.log(USAGE);
  else show(file === undefined ? simulate(arena) : loadTrace(file));
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
