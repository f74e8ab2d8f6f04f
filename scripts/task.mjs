// Runs a Deno task for npm from the folder where the user typed the command. npx alone would forget that folder, and
// with it the meaning of relative paths.
import { spawnSync } from "node:child_process";
import process from "node:process";
import { fileURLToPath } from "node:url";

const config = fileURLToPath(new URL("../deno.json", import.meta.url));
const task = ["deno@2.9.6", "task", "-q", "--config", config, ...process.argv.slice(2)];
const options = { cwd: process.env.INIT_CWD, stdio: "inherit" };
process.exit(spawnSync(process.execPath, [process.env.npm_execpath, "exec", "-y", "--", ...task], options).status ?? 1);
