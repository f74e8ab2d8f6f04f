import type { Terminal } from "./terminal.ts";

export const Exit = { OK: 0, FAILED: 1, USAGE: 2, DAMAGED: 3 } as const;

export interface Command {
  /** The words that follow its name, all of them required. */
  operands: string[];
  /** One line for the list of commands, and more for its own help. */
  summary: string;
  details: string;
  /** Each option takes a value, which the help calls `value`. */
  options: Record<string, { value: string; help: string }>;
  /** Returns the exit code. The message of what it throws is shown to the user. */
  run(operands: string[], options: Record<string, string | undefined>, terminal: Terminal): number | Promise<number>;
}

/** The command line is wrong, and not the file. */
export class UsageError extends Error {}
