import { unlessDefault } from "../_core/description.ts";
import { DEFAULT_MAX_DEPTH } from "../_core/limits.ts";
import type { AnyType } from "../_core/shape.ts";
import { bigintShape } from "./bigint.ts";
import { BUILTINS, builtinShape } from "./builtins.ts";
import { listShape, mapShape, recordShape, setShape } from "./collections.ts";
import { enumShape } from "./enum.ts";
import { lazyShape } from "./lazy.ts";
import { numberShape } from "./number.ts";
import type { Define, Outline } from "./outline.ts";
import { stringShape } from "./sequences.ts";

/** Gives a type and not its outline, since it contains itself. */
export function defineAny(define: Define, step?: number, maxDepth?: number): AnyType {
  const self = define(lazyShape(() => type, { maxDepth }));
  const options: Outline[] = [
    { kind: "constant", value: undefined },
    { kind: "constant", value: null },
    enumShape([false, true]),
    numberShape(step),
    stringShape(),
    bigintShape(),
    listShape(self),
    recordShape(define, self),
    mapShape(self, self),
    setShape(define, self),
    ...BUILTINS.map((of) => builtinShape(define, of)),
  ];
  const description = { kind: "any", step, maxDepth: unlessDefault(maxDepth, DEFAULT_MAX_DEPTH) } as const;
  const type: AnyType = define({
    kind: "choice",
    options: options.map((option) => define(option)),
    dynamic: true,
    description,
  });
  return type;
}
