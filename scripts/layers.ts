// Checks that each package imports only its own files and the public entry points of the layers below it, that no
// imports form a cycle, and that a snapshot's sending and receiving code stay apart.
import { posix } from "node:path";
import { type Import, importsOf, type Member, members } from "./_workspace.ts";

/** For each file of a package, the package's own files that it imports. */
type Graph = Map<string, string[]>;

const SENDING = /^(_send\/|sender\.ts$)/;
const RECEIVING = /^(_receive\/|receiver\.ts$)/;

/** Whether `file`, a path within `member`, may import `specifier`. */
export function isAllowed(member: Member, file: string, specifier: string): boolean {
  if (specifier.startsWith(".")) return !resolve(file, specifier).startsWith("../");
  return members.some(({ folder, entries }) =>
    member.mayImport.includes(folder) && entries.some((entry) => entry.specifier === specifier)
  );
}

export function graphOf(imports: Import[]): Graph {
  const graph: Graph = new Map();
  for (const { file, specifier } of imports) {
    if (specifier.startsWith(".")) graph.set(file, [...graph.get(file) ?? [], resolve(file, specifier)]);
  }
  return graph;
}

/** The shortest cycle through each file that is in one, once for each set of files. */
export function cyclesIn(graph: Graph): string[][] {
  const cycles = new Map<string, string[]>();
  for (const file of graph.keys()) {
    const cycle = chainFrom(graph, file, (other) => other === file);
    if (cycle) cycles.set(cycle.slice(1).sort().join(), cycle);
  }
  return [...cycles.values()];
}

/** The chains of imports that lead from sending code to receiving code, or the other way. */
export function crossingsIn(graph: Graph): string[][] {
  return [...graph.keys()].flatMap((file) => {
    const otherSide = SENDING.test(file) ? RECEIVING : RECEIVING.test(file) ? SENDING : undefined;
    const chain = otherSide && chainFrom(graph, file, (other) => otherSide.test(other));
    return chain ? [chain] : [];
  });
}

/** The shortest chain of one or more imports from `start` to a goal. */
function chainFrom(graph: Graph, start: string, isGoal: (file: string) => boolean): string[] | undefined {
  // A loop over a map reaches the entries that it adds, which makes this a breadth-first search.
  const chains = new Map([[start, [start]]]);
  for (const [file, chain] of chains) {
    for (const next of graph.get(file) ?? []) {
      if (isGoal(next)) return [...chain, next];
      if (!chains.has(next)) chains.set(next, [...chain, next]);
    }
  }
}

function resolve(file: string, specifier: string): string {
  return posix.join(posix.dirname(file), specifier);
}

function problemsOf(member: Member): string[] {
  const imports = importsOf(member), graph = graphOf(imports);
  const forbidden = imports.filter(({ file, specifier }) => !isAllowed(member, file, specifier));
  const crossings = member.folder === "snapshot" ? crossingsIn(graph) : [];
  return [
    ...forbidden.map(({ file, specifier }) => `${file} may not import ${specifier}`),
    ...cyclesIn(graph).map((cycle) => `import cycle: ${cycle.join(" > ")}`),
    ...crossings.map((chain) => `one side imports the other: ${chain.join(" > ")}`),
  ];
}

if (import.meta.main) {
  for (const member of members) {
    for (const problem of problemsOf(member)) {
      console.error(`${member.folder}: ${problem}`);
      Deno.exitCode = 1;
    }
  }
}
