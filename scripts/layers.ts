// Checks that each package imports only its own files and the public entry points of the layers below it.
import { posix } from "node:path";
import { importsOf, type Member, members } from "./_workspace.ts";

/** Whether `file`, a path within `member`, may import `specifier`. */
export function isAllowed(member: Member, file: string, specifier: string): boolean {
  if (specifier.startsWith(".")) return !posix.join(posix.dirname(file), specifier).startsWith("../");
  return members.some(({ folder, entries }) =>
    member.mayImport.includes(folder) && entries.some((entry) => entry.specifier === specifier)
  );
}

if (import.meta.main) {
  for (const member of members) {
    for (const { file, specifier } of importsOf(member)) {
      if (isAllowed(member, file, specifier)) continue;
      console.error(`${member.folder}/${file} may not import ${specifier}`);
      Deno.exitCode = 1;
    }
  }
}
