import { type AnyType, getKey, type Key } from "@tickpack/delta/shape";
import type { Field } from "../_model/layout.ts";
import { joinPath, type Schema } from "../_model/schema.ts";

/** One way in which an entity can hold a field. Each option of a union has its own. */
export interface FieldReader {
  /** None for the part of a vector. */
  type?: AnyType;
  /** The field's value, or undefined if the entity does not hold it in this way. */
  read(entity: unknown): unknown;
}

/** Whether a field is a map or list whose members are entities to the game. */
export function holdsEntities({ kind, isNamed }: Field): boolean {
  return isNamed && (kind === "map" || kind === "list");
}

/** The readers of the field with this path, by the path of the collection that its entity is in, or undefined. */
export function readersOf(schema: Schema, path: string): Map<string | undefined, FieldReader[]> {
  const found = new Map<string | undefined, FieldReader[]>([[undefined, readersIn(schema.type, "", path)]]);
  for (const { path: name, layouts: [{ type }] } of schema.fields.filter(holdsEntities)) {
    if (name !== path) found.set(name, [...found.get(name) ?? [], ...readersIn(type, name, path, true)]);
  }
  return new Map([...found].filter(([, readers]) => readers.length));
}

function readersIn(type: AnyType | undefined, name: string, path: string, isElement?: boolean): FieldReader[] {
  if (name === path) return [{ type, read: (value) => value }];
  if (!type || name && !path.startsWith(name + ".")) return [];
  const { shape } = type, under = (key: Key) => joinPath(name, [key]);
  if (isElement && (shape.kind === "map" || shape.kind === "list")) return readersIn(type, under("*"), path);
  if (shape.kind === "lazy") return readersIn(shape.resolve(), name, path, isElement);
  if (shape.kind === "choice" && !shape.dynamic) {
    return shape.options.flatMap((option, index) =>
      through(readersIn(option, name, path, isElement), (value) => shape.indexOf(value) === index ? value : undefined)
    );
  }
  const keys = shape.kind === "struct" ? shape.keys : shape.kind === "numeric" && shape.parts || [];
  return keys.flatMap((key, index) =>
    through(
      readersIn(shape.kind === "struct" ? shape.types[index] : undefined, under(key), path),
      (value) => typeof value === "object" && value ? getKey(value, key) : undefined,
    )
  );
}

function through(readers: FieldReader[], step: FieldReader["read"]): FieldReader[] {
  return readers.map(({ type, read }) => ({ type, read: (value) => read(step(value)) }));
}
