import { type Codec, isCodec } from "./codec.ts";
import { refuseDefinition } from "./errors.ts";

/** The codecs that have passed. Many keys may share one, and it is walked once. */
const cleared = /* @__PURE__ */ new WeakSet<Codec>();

/** A snapshot sends keys and opaque values whole, so a secret in them would reach every connection. */
export function forbidSecrets(codec: Codec): void {
  if (cleared.has(codec)) return;
  if (codec.shape.kind === "choice" && codec.shape.secret) {
    refuseDefinition(
      "secret()",
      "a secret only where a snapshot can hide it: not in a set, a key, a custom type or a map with keys other than " +
        "int, string or enum (make the whole field secret)",
    );
  }
  if (codec.forbidSecrets) codec.forbidSecrets();
  else codec.format().filter(isCodec).forEach(forbidSecrets);
  cleared.add(codec);
}
