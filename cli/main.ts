#!/usr/bin/env node
import process from "node:process";
import { run } from "./run.ts";

// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on("error", (error: { code?: string }) => {
  if (error.code !== "EPIPE") throw error;
});

run(process.argv.slice(2), process).then((code) => process.exitCode = code);
