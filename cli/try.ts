import { Buffer } from "node:buffer";
import * as t from "@tickpack/delta";
import { SnapshotSender } from "@tickpack/snapshot";
import { BandwidthReport } from "@tickpack/snapshot/report";
import { type Command, Exit, UsageError } from "./command.ts";
import { formatNumber, printCosts } from "./costs.ts";
import { DeflateMeter } from "./deflate.ts";
import { readStates } from "./states.ts";
import type { Terminal } from "./terminal.ts";
import { declarationOf } from "./type_source.ts";

const COSTLIEST_FIELDS = 10;

export const tryCommand: Command = {
  operands: ["FILE"],
  summary: "Shows what your game's states would cost, and derives a type for them.",
  details: "FILE has one JSON value on each line, or one array of them. It may be gzipped, and - is standard input.",
  options: {
    step: {
      value: "N",
      help: "Rounds numbers that are not whole to this step, such as 0.01. By default all are exact.",
    },
    key: { value: "NAME", help: "The file is one object, and this member of it is the array of states." },
  },

  async run([path], options, terminal) {
    const step = stepOf(options.step), states = readStates(path, options.key);
    terminal.progress("Deriving the type", 0);
    const type = t.autoFrom(states, { step }), { bytes, report } = measureSnapshots(type, states, terminal);
    const json = await measureJson(states, (state) => state, terminal);
    const sizes: [string, number][] = [["JSON", json.plain], ["JSON with deflate", json.deflated]];
    // Rounding helps JSON too, so the comparison is only fair with that beside it.
    if (step) {
      sizes.push([
        "Rounded JSON with deflate",
        (await measureJson(states, (state) => type.snap(state), terminal)).deflated,
      ]);
    }

    const precision = step ? `rounded to ${step}` : "exact";
    terminal.print(`${formatNumber(states.length)} states, ${precision}, over an ordered link`, "");
    terminal.table([
      ["Format", "Bytes a tick", "Against tickpack"],
      ...[...sizes, ["tickpack", bytes] as const].map(([format, size]) => [
        format,
        formatNumber(size / states.length, 1),
        `${formatNumber(size / bytes, 2)}x`,
      ]),
    ]);
    terminal.print("");
    const rows = report.rows().map(({ path, bitsPerTick }) => ({ path, bits: bitsPerTick }));
    printCosts(terminal, "Bits a tick", rows, COSTLIEST_FIELDS);
    terminal.print("", 'import * as t from "tickpack/delta";', "");
    terminal.printAll(declarationOf("World", t.describe(type)));
    return Exit.OK;
  },
};

function stepOf(text: string | undefined): number | undefined {
  if (text === undefined) return;
  const step = Number(text);
  if (step >= 1e-30 && step <= 1e30) return step;
  throw new UsageError(`Cannot use --step ${JSON.stringify(text)}: expected a number above 0, such as 0.01`);
}

function measureSnapshots(type: t.Type<unknown>, states: unknown[], terminal: Terminal) {
  const sender = new SnapshotSender(type), connection = sender.connect({ ordered: true });
  const report = new BandwidthReport(type);
  let bytes = 0;
  states.forEach((state, index) => {
    terminal.progress("Encoding snapshots", index / states.length);
    try {
      sender.capture(state);
    } catch (error) {
      throw new Error(`State ${index + 1}: ${(error as Error).message}`);
    }
    const packet = connection.encode();
    report.add(packet);
    bytes += packet.length;
  });
  return { bytes, report };
}

async function measureJson(states: unknown[], prepare: (state: unknown) => unknown, terminal: Terminal) {
  const meter = new DeflateMeter();
  let plain = 0;
  for (const [index, state] of states.entries()) {
    terminal.progress("Deflating JSON", index / states.length);
    const text = JSON.stringify(prepare(state));
    plain += Buffer.byteLength(text);
    await meter.add(text);
  }
  return { plain, deflated: await meter.finish() };
}
