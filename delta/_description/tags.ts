// In the binary form of a description, each value starts with a varint: a tag in its low bits, and a count above them.
export const TAG_BITS = 3;

/** The count is an index into `CONSTANTS`. */
export const CONSTANT = 0;
/** The count is the number itself. */
export const WHOLE = 1;
/** Eight bytes follow. */
export const DOUBLE = 2;
/** That many UTF-16 units follow. */
export const TEXT = 3;
/** The count is an index into the texts so far. */
export const KNOWN_TEXT = 4;
/** That many values follow. */
export const ARRAY = 5;
/** That many pairs of a name and a value follow. */
export const OBJECT = 6;

export const CONSTANTS: readonly unknown[] = [null, false, true];

/** The largest count that leaves the varint a positive 32-bit integer. */
export const MAX_WHOLE = 0xfffffff;
