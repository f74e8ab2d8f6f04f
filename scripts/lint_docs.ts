// `deno doc --lint` needs every entry point in one call, or it takes a sibling's types for private ones.
import { deno, entries } from "./_workspace.ts";

deno(["doc", "--lint", ...entries.map(({ file }) => file)]);
