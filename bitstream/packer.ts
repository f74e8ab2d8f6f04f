import type { BitReader } from "./reader.ts";
import type { BitWriter } from "./writer.ts";

/** Turns values of one type into bits and back. */
export interface Packer<T> {
  /** Writes the whole value. Throws if it does not fit the type. */
  pack(writer: BitWriter, value: T): void;
  /** Consumes exactly the bits that `pack` wrote. Throws `DecodeError` on bad bytes. */
  unpack(reader: BitReader): T;
}

/** A packer that can also send a value as its difference from an old one that both sides hold. */
export interface DeltaPacker<T> extends Packer<T> {
  /** Writes the difference, and returns whether the value changed. */
  write(writer: BitWriter, old: T, value: T): boolean;
  /** Gives the new value, filled into `into` if there is one. It may share unchanged parts with `old`. */
  read(reader: BitReader, old: T, into?: T): T;
  /** The baseline to use when there is no old value. */
  initial(): T;
}
