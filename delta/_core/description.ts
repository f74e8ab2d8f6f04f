/** What an enum or a literal may hold. */
export type Primitive = string | number | boolean | null;

/** A type as plain JSON data. An option that has its default value is left out. */
export type Description =
  & (
    | { kind: "bool" | "float32" | "float64" }
    | { kind: "int"; min?: number; max?: number; clamp?: true }
    | {
      kind: "float" | "vec2" | "vec3" | "vec4";
      step?: number;
      scale?: number;
      bits?: number;
      min?: number;
      max?: number;
      clamp?: true;
      quantizer?: { minCode: number; maxCode: number; signature: (number | null)[] };
      layout?: "array";
    }
    | { kind: "angle"; step?: number; bits?: number; turn?: number; signed?: true }
    | { kind: "quaternion" | "direction"; step?: number; bits?: number; layout?: "array" }
    | { kind: "number"; step?: number; sortable?: true }
    | { kind: "bigint"; maxBits?: number }
    | { kind: "enum"; values: Primitive[] }
    | { kind: "literal"; value: Primitive }
    | { kind: "string"; maxLength?: number }
    | { kind: "bytes"; maxLength?: number; custom?: string }
    | { kind: "typedArray"; class: string; element: Description; length?: number; maxLength?: number }
    | { kind: "builtin"; class: string }
    | { kind: "object"; fields: { name: string; type: Description }[]; composite?: true; strict?: true }
    | { kind: "tuple"; elements: Description[] }
    | { kind: "optional" | "nullable" | "secret"; type: Description }
    | { kind: "union"; tag: string; variants: { name: string; type: Description }[] }
    | { kind: "either"; options: Description[] }
    | { kind: "array" | "record" | "set"; element: Description; maxLength?: number }
    | { kind: "map"; key: Description; element: Description; maxLength?: number }
    | { kind: "entities"; element: Description; keyField: string; maxLength?: number }
    | { kind: "lazy"; definition: number; maxDepth?: number }
    | { kind: "any"; step?: number; maxDepth?: number }
  )
  & {
    /** The limit that `withMaxSize` has set. */
    maxSize?: number;
    /** On the outermost type only: the types that `lazy` refers to. */
    definitions?: Description[];
  };

/** An option as a description holds it: left out if it has its default value. */
export function unlessDefault<T>(option: T, fallback: unknown): T | undefined {
  return option === fallback ? undefined : option;
}

/** A switch as a description holds it: true, or left out. */
export function ifSet(option: unknown): true | undefined {
  return option ? true : undefined;
}
