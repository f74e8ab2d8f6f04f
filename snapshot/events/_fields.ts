import { type AnyType, getKey, type Key, type ListShape, type MapShape } from "@tickpack/delta/shape";
import { type Branch, branchesOf, type Layout, type Schema } from "./_layout.ts";

/** One way in which an entity can hold a field. Each option of a union has its own. */
export interface Field {
  /** None for the part of a vector. */
  type?: AnyType;
  /** The field's value, or undefined if the entity does not hold it in this way. */
  read(entity: unknown): unknown;
}

/** Whether a branch's members are entities to the game, with keys that paths leave out. */
export function isCollection({ kind }: Pick<Branch, "kind"> | AnyType["shape"]): boolean {
  return kind === "map" || kind === "list";
}

/** The fields with this path, by the layout of the innermost entity that holds them. */
export function fieldsNamed(schema: Schema, path: string): Map<Layout, Field[]> {
  const found = new Map([[schema.root, fieldsIn(schema.type, "", path)]]);
  for (const { name, shape, layouts } of branchesOf(schema).filter(isCollection)) {
    if (name === path) continue;
    const { element } = shape as MapShape | ListShape;
    found.set(layouts[0], fieldsIn(element, name, path, true));
  }
  return new Map([...found].filter(([, fields]) => fields.length));
}

function fieldsIn(type: AnyType | undefined, name: string, path: string, isEntry?: boolean): Field[] {
  if (name === path) return [{ type, read: (value) => value }];
  if (!type || name && !path.startsWith(name + ".")) return [];
  const { shape } = type, under = (key: Key) => name ? `${name}.${key}` : `${key}`;
  if (isEntry && isCollection(shape)) return fieldsIn(type, under("*"), path);
  if (shape.kind === "lazy") return fieldsIn(shape.resolve(), name, path, isEntry);
  if (shape.kind === "choice") {
    return shape.options.flatMap((option, index) =>
      through(fieldsIn(option, name, path, isEntry), (value) => shape.indexOf(value) === index ? value : undefined)
    );
  }
  const keys = shape.kind === "struct" ? shape.keys : shape.kind === "numeric" && shape.parts || [];
  return keys.flatMap((key, index) =>
    through(
      fieldsIn(shape.kind === "struct" ? shape.types[index] : undefined, under(key), path),
      (value) => typeof value === "object" && value ? getKey(value, key) : undefined,
    )
  );
}

function through(fields: Field[], step: Field["read"]): Field[] {
  return fields.map(({ type, read }) => ({ type, read: (value) => read(step(value)) }));
}
