import { checkOptions } from "@tickpack/bitstream/options";
import { shapeOf } from "../_core/codec.ts";
import { refuseDefinition } from "../_core/errors.ts";
import { checkLimit, DEFAULT_MAX_DEPTH } from "../_core/limits.ts";
import type { AnyType } from "../_core/shape.ts";
import type { Outline } from "./outline.ts";
import { forbidSecrets } from "./secrets.ts";

/** Options of the types that can nest without end. */
export interface DepthOptions {
  /** How many levels a value may nest. The default is 256. */
  maxDepth?: number;
}

export function lazyShape(getTarget: () => AnyType, options: DepthOptions): Outline<"lazy"> {
  const { maxDepth = DEFAULT_MAX_DEPTH } = checkOptions(options, ["maxDepth"], "lazy");
  if (typeof getTarget !== "function") refuseDefinition(getTarget, "a function that returns a type");
  let target: AnyType | undefined;
  let secretsForbidden = false;

  function checked(type: AnyType): AnyType {
    shapeOf(type);
    if (secretsForbidden) forbidSecrets(type);
    return type;
  }

  return {
    kind: "lazy",
    maxDepth: checkLimit(maxDepth, "maxDepth"),
    resolve: () => target ??= checked(getTarget()),
    forbidSecrets() {
      if (secretsForbidden) return;
      // Set first, which ends the recursion.
      secretsForbidden = true;
      try {
        if (target) checked(target);
      } catch (error) {
        secretsForbidden = false;
        throw error;
      }
    },
  };
}
