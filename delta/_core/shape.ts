import type { DeltaPacker } from "@tickpack/bitstream";
import type { Description } from "./description.ts";

/** A declared type. It packs values and their differences, and describes itself through `shape`. */
export interface Type<T> extends DeltaPacker<T> {
  /** Whether two values are the same on the wire. Throws if `b` does not fit the type where it differs from `a`. */
  equals(a: T, b: T): boolean;
  /** The value that the other side will see, as a copy that shares nothing. Throws if it does not fit the type. */
  snap(value: T): T;
  /** The size of `value` in bits: packed whole, or as a delta if a baseline is given. */
  sizeInBits(value: T, ...baseline: [] | [T]): number;
  /** A 32-bit hash of all that decides the bytes of a plain delta, equal on every engine. */
  readonly fingerprint: number;
  /** The structure, for coders that are built on types. */
  readonly shape: Shape;
}

/** The values of a type: `Infer<typeof Player>`. */
export type Infer<T> = T extends { initial(): infer Value } ? Value : never;

/** A type of any value, for code that walks shapes. */
// deno-lint-ignore no-explicit-any
export type AnyType = Type<any>;

/** The name of a property, or the index of an element. */
export type Key = string | number;

/** What a type is made of. */
export type Shape =
  & (
    | NumericShape
    | StructShape
    | ChoiceShape
    | MapShape
    | ListShape
    | TypedArrayShape
    | LazyShape
    | ConvertedShape
    | StringShape
    | BytesShape
    | ConstantShape
  )
  & {
    /** The limit that `withMaxSize` has set. */
    readonly maxSize?: number;
    /** Set for a plain key: its values are primitives of one kind, identical exactly when they are so on the wire. */
    readonly sortable?: boolean;
    /** Set if an object leaves the key out when the value is undefined. */
    readonly optional?: boolean;
    /** Makes a new copy of the value that `withDefault` has set. */
    readonly makeDefault?: () => unknown;
    /** Set where the rest does not tell which type this is: for numbers, `any`, built-in classes and custom types. */
    readonly description?: Description;
  };

/** The bounds of one code. Both are safe integers. */
export interface Lane {
  /** The smallest valid code. */
  readonly min: number;
  /** The largest valid code. */
  readonly max: number;
  /** Whether `min` follows `max`, as in an angle. */
  readonly wraps?: boolean;
}

/**
 * A value of a few numbers that becomes a few integer codes. Numbers pass through arrays because engines box a
 * double that crosses a call.
 */
export interface NumericShape {
  /** Tells the shapes apart. */
  readonly kind: "numeric";
  /** The keys of a vector's numbers (indices if it is an array). A scalar has none. */
  readonly parts?: readonly Key[];
  /** Makes a vector to fill, if that is the user's class. */
  readonly create?: () => object;
  /** For booleans and enums: the value's number is its index here. */
  readonly values?: readonly unknown[];
  /** One entry for each code. */
  readonly lanes: readonly Lane[];
  /** How to move between two values. */
  readonly motion: "step" | "linear" | "angle" | "rotation" | "direction";
  /** For "angle": a full turn, in the value's unit. */
  readonly turn?: number;
  /**
   * For "rotation": the code of a component of 1. The first code is the index of the omitted component, which is
   * positive; the others follow in x, y, z, w order, with 0 for 0.
   */
  readonly unit?: number;
  /**
   * A shortcut past the kernels, where there is one: each code is its number times this, rounded with ties to even, and
   * each number is its code divided by this. All lanes are then alike.
   */
  readonly scale?: number;
  /** Set for integers: a number that is not whole is refused instead of rounded. One that clamps has no `scale`. */
  readonly whole?: boolean;
  /**
   * Set in a `CodeRow` for an exact number, whose lanes are then a form and a mantissa. Up to form 9, the value is the
   * mantissa divided by 10 to the power of the form. A higher form is no short decimal.
   */
  readonly decimal?: boolean;
  /** Turns the numbers at `from` into codes at `to`, never -0. Returns false if they do not fit the type. */
  quantize(numbers: Float64Array, from: number, codes: Float64Array, to: number): boolean;
  /** The reverse. Any codes within their lanes give a value that fits the type. */
  dequantize(codes: Float64Array, from: number, numbers: Float64Array, to: number): void;
}

/** Fixed keys, each with a type of its own: an object, a tuple or flags. */
export interface StructShape {
  /** Tells the shapes apart. */
  readonly kind: "struct";
  /** Property names, or the indices of a tuple. */
  readonly keys: readonly Key[];
  /** The type of each key. */
  readonly types: readonly AnyType[];
  /** Makes the value to fill, if that is no plain object: an array, or the user's class. */
  readonly create?: () => object;
  /** Set for a tuple, and for an object that refuses a key that it does not know. */
  readonly form?: "tuple" | "strict";
  /** In an adapted type: the keys that the receiver lacks. They have their slots in a row, but are never set. */
  readonly dropped?: ReadonlySet<Key>;
  /** In an adapted type: gives an object the fields that the sender lacks. It is called after each fill. */
  readonly complete?: (value: object) => void;
  /** Whether a value's own keys are acceptable, for a type that may not ignore any. */
  readonly accepts?: (value: object) => boolean;
  /** Set if a plain delta has one changed bit for all the numeric fields. */
  readonly composite?: boolean;
}

/** One of several types: optional, nullable, secret or a union. */
export interface ChoiceShape {
  /** Tells the shapes apart. */
  readonly kind: "choice";
  /** Each takes and gives the whole value, a union's tag included. */
  readonly options: readonly AnyType[];
  /** Set for optional, nullable and secret: the options are a constant that stands for no value, and the value. */
  readonly isMaybe?: boolean;
  /** Set if a snapshot hides the value unless a view shows it. The options are then undefined and the value. */
  readonly secret?: boolean;
  /** Set for a union: the property that names the variant. It is the first key of each option. */
  readonly tag?: string;
  /** Set for `any`, whose parts have no paths. */
  readonly dynamic?: boolean;
  /** The index of the value's option, or -1. */
  indexOf(value: unknown): number;
}

/** Values by key. A set is a map whose values are a constant. */
export interface MapShape {
  /** Tells the shapes apart. */
  readonly kind: "map";
  /** The type of the keys. */
  readonly key: AnyType;
  /** The type of the values. */
  readonly element: AnyType;
  /** What holds the entries in the game. */
  readonly container: "map" | "record" | "set" | "entities";
  /** For entities, which an array holds: the property that is an entity's key. `element` lacks that field. */
  readonly keyField?: string;
  /** For entities: the type of a whole one, its key included. */
  readonly entity?: AnyType;
  /** Makes the empty container to fill, if that is the user's own. */
  readonly create?: () => object;
  /** Whether the keys are numbers, strings or bigints, all of one of those kinds. */
  readonly hasPlainKeys: boolean;
  /** The most entries allowed. */
  readonly maxLength: number;
}

/** An array. */
export interface ListShape {
  /** Tells the shapes apart. */
  readonly kind: "list";
  /** Makes the empty array to fill, if that is the user's own. */
  readonly create?: () => object;
  /** The type of the elements. */
  readonly element: AnyType;
  /** The most elements allowed. */
  readonly maxLength: number;
}

/** A typed array of numbers. */
export interface TypedArrayShape {
  /** Tells the shapes apart. */
  readonly kind: "typedArray";
  /** A scalar numeric type. */
  readonly element: AnyType;
  /** The class of the array. */
  readonly of: new (length: number) => { length: number; [index: number]: number };
  /** The fewest elements allowed. */
  readonly minLength: number;
  /** The most elements allowed. */
  readonly maxLength: number;
}

/** The point where a recursive type refers to itself. */
export interface LazyShape {
  /** Tells the shapes apart. */
  readonly kind: "lazy";
  /** How many times a value may pass this point. */
  readonly maxDepth: number;
  /** The type referred to, the same object on each call. */
  resolve(): AnyType;
  /** Refuses a secret in the type referred to, as soon as that is known. */
  forbidSecrets(): void;
}

/** An instance of a built-in class, such as a date, that travels as a value of another type. */
export interface ConvertedShape {
  /** Tells the shapes apart. */
  readonly kind: "converted";
  /** The type that it travels as. */
  readonly inner: AnyType;
  /** Gives the value that travels. Throws for an instance of another class. */
  open(value: unknown): unknown;
  /** The reverse. */
  close(inner: unknown): unknown;
}

/** Text. */
export interface StringShape {
  /** Tells the shapes apart. */
  readonly kind: "string";
  /** The most UTF-16 units allowed. */
  readonly maxLength: number;
}

/** A value that is some bytes to a coder: a `Uint8Array`, a bigint or a custom type. */
export interface BytesShape {
  /** Tells the shapes apart. */
  readonly kind: "bytes";
  /** The most bytes allowed. */
  readonly maxLength: number;
  /** The value's bytes, which may be the value itself. Throws if it does not fit the type. */
  toBytes(value: unknown): Uint8Array;
  /** A new value that shares nothing with the bytes. Throws if they are those of no value. */
  fromBytes(bytes: Uint8Array): unknown;
}

/** A type with one value only, `initial()`, which needs no bits. */
export interface ConstantShape {
  /** Tells the shapes apart. */
  readonly kind: "constant";
  /** That value. */
  readonly value: unknown;
}
