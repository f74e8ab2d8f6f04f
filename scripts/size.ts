// Prints the bundle size of three typical uses beside their targets.
import { gzipSync } from "node:zlib";
import { formatTable } from "../bench/_table.ts";
import { bundle } from "./_tools.ts";

const TARGETS = { bitstream: 2000, delta: 6000, client: 12000 };

const rows = Object.entries(TARGETS).map(([name, target]) => {
  const code = new TextEncoder().encode(bundle(`scripts/sizes/${name}.ts`));
  const gzipped = gzipSync(code, { level: 9 }).length;
  return [name, code.length, gzipped, target, gzipped < target ? "met" : "missed"].map(String);
});
console.log(formatTable(["Bundle", "Minified bytes", "Gzipped bytes", "Target", "Result"], rows));
