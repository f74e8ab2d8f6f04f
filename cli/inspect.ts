import { inspect } from "node:util";
import { describe } from "@tickpack/delta";
import { SnapshotEvents } from "@tickpack/snapshot/events";
import { Replay } from "@tickpack/snapshot/replay";
import { BandwidthReport } from "@tickpack/snapshot/report";
import { type Command, Exit, UsageError } from "./command.ts";
import { formatNumber, printCosts } from "./costs.ts";
import { readBytes } from "./files.ts";
import type { Terminal } from "./terminal.ts";
import { declarationOf } from "./type_source.ts";

const MAX_MEGABYTES = 2000;
const IN_FULL = { depth: Infinity, maxArrayLength: Infinity, maxStringLength: Infinity, breakLength: 100 };

export const inspectCommand: Command = {
  operands: ["FILE"],
  summary: "Shows a replay's length, its type, and what each field costs.",
  details: "FILE may be gzipped, and - is standard input.",
  options: {
    tick: { value: "N", help: "Shows that tick's state and messages, and what each field of its packet cost." },
  },

  run([path], { tick }, terminal) {
    if (tick !== undefined && !/^\d+$/.test(tick)) {
      throw new UsageError(`Cannot use --tick ${JSON.stringify(tick)}: expected a whole number`);
    }
    const file = readBytes(path, MAX_MEGABYTES), replay = new Replay(file);
    if (tick === undefined) printSummary(replay, file.length, terminal);
    else printTick(replay, Number(tick), terminal);
    if (!replay.isFinished) terminal.warn("The file has no end: it was cut, or is still being written.");
    if (replay.damagedBytes) terminal.warn(`${formatNumber(replay.damagedBytes)} bytes are in no whole chunk.`);
    for (const { from, to } of replay.lost) terminal.warn(`Ticks ${from} to ${to} are lost to damage.`);
    return replay.lost.length ? Exit.DAMAGED : Exit.OK;
  },
};

function printSummary(replay: Replay, size: number, terminal: Terminal): void {
  const { firstTick, lastTick, recorded: { type, messages } } = replay;
  const report = new BandwidthReport(type, { messages });
  let count = 0, keyframes = 0;
  for (const { tick, isKeyframe, bytes } of replay.packets()) {
    terminal.progress("Decoding", (tick - firstTick) / (lastTick - firstTick + 1));
    report.add(bytes);
    // Its chunk is whole, but it cannot be decoded. Seeking there throws an error that says why.
    if (report.lastPacket()[0]?.path === "(refused)") replay.seek(tick);
    count++;
    if (isKeyframe) keyframes++;
  }
  terminal.table([
    ["Ticks", `${firstTick} to ${lastTick}`],
    ["Recorded ticks", formatNumber(count)],
    ["Keyframes", formatNumber(keyframes)],
    ["Bytes", formatNumber(size)],
    ["Bytes a recorded tick", formatNumber(size / count, 1)],
  ]);
  terminal.printAll(["", ...declarationOf("World", describe(type))]);
  Object.entries(messages).forEach(([name, type], i) => {
    terminal.printAll(["", `// The message ${JSON.stringify(name)}`, ...declarationOf(`Message${i}`, describe(type))]);
  });
  terminal.print("");
  const scale = report.ticks / count;
  const rows = report.rows().map(({ path, bitsPerTick }) => ({ path, bits: bitsPerTick * scale }));
  printCosts(terminal, "Bits a recorded tick", rows);
}

function printTick(replay: Replay, wanted: number, terminal: Terminal): void {
  const { type, messages } = replay.recorded, events = new SnapshotEvents(replay), heard: string[] = [];
  for (const name of Object.keys(messages)) {
    events.onMessage(name, (value) => heard.push(`Message ${JSON.stringify(name)}: ${inspect(value, IN_FULL)}`));
  }
  const state = replay.seek(wanted), report = new BandwidthReport(type, { messages });
  for (const { tick, isKeyframe, bytes } of replay.packets(wanted)) {
    report.add(bytes);
    if (tick < replay.tick) continue;
    const note = tick === wanted ? "" : `, the last recorded before ${wanted}`;
    terminal.print(
      `Tick ${tick}${note}: a ${isKeyframe ? "keyframe" : "delta"} of ${formatNumber(bytes.length)} bytes`,
    );
    break;
  }
  terminal.printAll(["", inspect(state, IN_FULL), ...heard, ""].flatMap((text) => text.split("\n")));
  printCosts(terminal, "Bits", report.lastPacket());
}
