/** One value for each entity id: a typed array or a plain one. */
export interface Column<Value> {
  /** The ids in a typed array are below this. */
  readonly length: number;
  /** The value of the entity with this id. */
  [id: number]: Value;
}

/**
 * The columns of an entity, nested like its type. A boolean or an enum may be its index in a typed array. Any other
 * field that is not made of numbers has its values in a plain array.
 */
export type Columns<T> = unknown extends T ? object : [T] extends [number] ? Column<number>
:
  | ([T] extends [boolean | string] ? Column<number> : never)
  | T[]
  | ([T] extends [object] ? { readonly [Key in keyof T]: Columns<T[Key]> } : never);
