import { Miniflare } from "miniflare";

const options = { modules: true, scriptPath: "worker.js", compatibilityDate: "2026-04-26" };
const { port } = await new Miniflare({ ...options, cf: false, host: "127.0.0.1", port: 0 }).ready;
console.log(`ws://127.0.0.1:${port}`);
