// Builds each package with dnt, as ESM and CommonJS, in dist/dnt/. It needs JSR, and CI does not run it.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build, emptyDir } from "@deno/dnt";
import { dependenciesOf, DIST, manifestOf, members, ROOT } from "../_workspace.ts";

for (const member of members) {
  const outDir = join(DIST, "dnt", member.folder);
  await emptyDir(outDir);
  await build({
    entryPoints: member.entries.map(({ subpath, file }) => ({ name: subpath, path: join(ROOT, file) })),
    outDir,
    configFile: pathToFileURL(join(ROOT, "deno.json")).href,
    shims: {},
    test: false,
    // The siblings of a new version are not on npm yet, so there is nothing to install or check against.
    skipNpmInstall: true,
    typeCheck: false,
    // Any older target gets polyfills, whose types dnt adds to the globals of every consumer.
    compilerOptions: { target: "Latest" },
    mappings: Object.fromEntries(
      dependenciesOf(member).map(({ sibling: { name, version }, entry }) => [
        join(ROOT, entry.file),
        { name, version, subPath: entry.subpath.slice(2) || undefined },
      ]),
    ),
    package: { ...manifestOf(member), name: member.name, version: member.version },
    postBuild() {
      copyFileSync(join(ROOT, "LICENSE"), join(outDir, "LICENSE"));
      copyFileSync(join(ROOT, member.folder, "README.md"), join(outDir, "README.md"));
    },
  });
}
