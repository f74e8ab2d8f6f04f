import { parseArgs } from "node:util";
import { startPlayground } from "./server.ts";

try {
  const { host, port = "8080" } = parseArgs({ options: { host: { type: "string" }, port: { type: "string" } } }).values;
  if (host === "" || !/^\d+$/.test(port)) throw new Error("Expected a host name or address, and a port number");
  const { url } = await startPlayground({ host, port: Number(port) });
  console.log(`The playground is at ${url}. Press Ctrl+C to stop.`);
} catch (error) {
  console.error(`Cannot start the playground: ${(error as Error).message}\nOptions: --port 8080 --host 127.0.0.1`);
  Deno.exit(1);
}
