// Starts the other programs that an example or a check needs.
import { spawn } from "node:child_process";
import { on } from "node:events";
import { createInterface } from "node:readline";

const PATIENCE_MS = 60_000;

/** A TCP port of loopback that nothing listens on. */
export function freePort(): number {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

/** A program that runs until it is disposed of. */
export function startProgram(command: string, args: string[], cwd?: string) {
  const child = spawn(command, args, { cwd, stdio: ["ignore", "pipe", "inherit"] });
  const ended = new Promise<string>((resolve) => {
    child.on("error", ({ message }) => resolve(`Cannot start ${command}. Is it installed? ${message}`));
    child.on("exit", (code) => resolve(`${command} ended with code ${code}`));
  });
  const lines = on(createInterface({ input: child.stdout }), "line");
  let output = "";

  async function find(pattern: RegExp): Promise<string> {
    while (true) {
      const [line] = (await lines.next()).value!, match = line.match(pattern);
      output += `\n${line}`;
      if (match) return match[0];
    }
  }

  return {
    /** Reads its output up to the next match, and gives that. */
    waitFor(pattern: RegExp): Promise<string> {
      let timer: ReturnType<typeof setTimeout>;
      return new Promise<string>((resolve, reject) => {
        const fail = (problem: string) => reject(new Error(problem + output));
        timer = setTimeout(fail, PATIENCE_MS, `${command} has not printed ${pattern}`);
        find(pattern).then(resolve, reject);
        ended.then(fail);
      }).finally(() => clearTimeout(timer));
    },
    async [Symbol.asyncDispose](): Promise<void> {
      if (child.pid) child.kill();
      await ended;
    },
  };
}
