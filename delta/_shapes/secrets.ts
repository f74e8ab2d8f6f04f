import { refuseDefinition } from "../_core/errors.ts";
import type { AnyType } from "../_core/shape.ts";

/** The types that have passed. Many keys may share one, and it is walked once. */
const cleared = /* @__PURE__ */ new WeakSet<AnyType>();

/** A snapshot sends keys and opaque values whole, so a secret in them would reach every connection. */
export function forbidSecrets(type: AnyType): void {
  if (cleared.has(type)) return;
  const { shape } = type;
  if (shape.kind === "choice" && shape.secret) {
    refuseDefinition(
      "secret()",
      "a secret only where a snapshot can hide it: not in a set, a key, a custom type or a map with keys other than " +
        "int without clamp, string or enum (make the whole field secret)",
    );
  }
  if (shape.kind === "lazy") shape.forbidSecrets();
  else if (shape.kind === "struct") shape.types.forEach(forbidSecrets);
  else if (shape.kind === "choice") shape.options.forEach(forbidSecrets);
  else if ("element" in shape) forbidSecrets(shape.element);
  cleared.add(type);
}
