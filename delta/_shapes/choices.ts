import { shapeOf } from "../_core/codec.ts";
import { refuseDefinition } from "../_core/errors.ts";
import { show } from "../_core/pack_error.ts";
import type { AnyType } from "../_core/shape.ts";
import type { Define, Outline } from "./outline.ts";

/** A choice between no value and a value of the type. */
export function maybeShape(
  define: Define<Outline<"constant">>,
  kind: "optional" | "nullable" | "secret",
  type: AnyType,
): Outline<"choice"> {
  const optional = kind !== "nullable", empty = define({ kind: "constant", value: optional ? undefined : null });
  return { kind: "choice", options: [empty, type], optional, secret: kind === "secret", isMaybe: true };
}

export function unionShape(
  define: Define<Outline<"constant" | "struct">>,
  tag: string,
  variants: Record<string, AnyType>,
): Outline<"choice"> {
  if (typeof tag !== "string") refuseDefinition(tag, "the name of the tag");
  const options = Object.entries(variants).map(([name, variant]) => {
    const shape = shapeOf(variant);
    if (shape.kind !== "struct" || shape.form || shape.keys.includes(tag)) refuseVariant(name, tag);
    const types = [define({ kind: "constant", value: name }), ...shape.types];
    return define({ ...shape, keys: [tag, ...shape.keys], types });
  });
  if (!options.length) refuseDefinition(variants, "an object of at least one variant");
  return { kind: "choice", tag, options };
}

export function refuseVariant(name: string, tag: string): never {
  refuseDefinition(name, `each variant to be made by object(), without the field ${show(tag)}`);
}

/** The name of a union's option. */
export function variantNameOf({ shape }: AnyType): string {
  return (shape as Outline<"struct">).types[0].initial();
}

export function eitherShape(options: readonly AnyType[]): Outline<"choice"> {
  if (!Array.isArray(options) || options.length < 2) refuseDefinition(options, "at least two options");
  return { kind: "choice", options: [...options] };
}
