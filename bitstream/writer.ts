import { boundedWidth, checkCount, checkInteger, MAX_BYTES, refuse } from "./_checks.ts";
import { FLOAT16_OVERFLOW, FLOAT32_OVERFLOW, scratch, toFloat16Bits } from "./_floats.ts";
import { type ByteSource, toBytes } from "./bytes.ts";
import { toUtf8 } from "./utf8.ts";

/** Up to this many ASCII characters, a loop beats the encoder. */
const SHORT = 64;

/**
 * Writes values as bits, least significant first. A write that is refused throws `RangeError` and leaves the writer
 * as it was.
 */
export class BitWriter {
  // The bits after the position in its byte are always zero. Later bytes may hold anything.
  #bytes!: Uint8Array;
  #position = 0;
  #growing = true;
  // A view costs more than a small packet does, so a writer gets one only when it grows, is reset or has a buffer.
  #view: DataView | undefined;
  /** Before this position, the view has room for the bytes that a write can touch. */
  #viewEnd = 0;

  /**
   * Makes a writer that grows as needed, up to 256 MiB, or one that fills `buffer` and refuses to go past its end.
   * All of `buffer` is the writer's, which may zero up to four bytes after the last one written.
   */
  constructor(buffer?: ByteSource) {
    if (buffer === undefined) this.#bytes = new Uint8Array(64);
    else this.reset(buffer);
  }

  /** The number of bits written. */
  get bitLength(): number {
    return this.#position;
  }

  /** Starts again with nothing written, in `buffer` if one is given and otherwise in the memory used so far. */
  reset(buffer?: ByteSource): void {
    if (buffer !== undefined) {
      this.#use(toBytes(buffer) ?? refuse(buffer, "bytes"));
      this.#growing = false;
    } else this.#use(this.#bytes);
    this.#position = 0;
  }

  /** Writes an unsigned integer in `count` bits, 0 to 32. */
  writeBits(value: number, count: number): void {
    const position = this.#position;
    // One quick test passes the usual case, which touches four bytes at most. The long way judges the rest.
    if (
      typeof value !== "number" || (count & 31) !== count || count > 25 || (value & ~(-1 << count)) !== value ||
      position >= this.#viewEnd
    ) return this.#writeChecked(value, count);
    const view = this.#view!;
    const at = position >> 3;
    const used = position & 7;
    view.setInt32(at, view.getUint8(at) & ~(-1 << used) | value << used, true);
    this.#position = position + count | 0;
  }

  /** Writes one bit. */
  writeBool(value: boolean): void {
    if (typeof value !== "boolean") refuse(value, "a boolean");
    this.writeBits(value ? 1 : 0, 1);
  }

  /** Writes a two's complement integer in `count` bits, 1 to 32. */
  writeSigned(value: number, count: number): void {
    checkCount(count, 1);
    const min = -1 << count - 1;
    checkInteger(value, min, ~min);
    this.writeBits(value << 32 - count >>> 32 - count, count);
  }

  /** Writes an integer from `min` to `max` in the fewest bits that hold `max - min`, at most 32. */
  writeBounded(value: number, min: number, max: number): void {
    const width = boundedWidth(min, max);
    checkInteger(value, min, max);
    this.writeBits(value - min, width);
  }

  /** Writes an unsigned 32-bit integer in 8 bits for every 7 that it needs (LEB128). */
  writeVarUint(value: number): void {
    checkInteger(value, 0, 0xffffffff);
    this.#writeVarUint(value, 0);
  }

  /** Writes a signed 32-bit integer as a varint, in the order 0, -1, 1, -2, 2. */
  writeVarInt(value: number): void {
    checkInteger(value, -0x80000000, 0x7fffffff);
    this.#writeVarUint((value << 1 ^ value >> 31) >>> 0, 0);
  }

  /** Writes an unsigned 64-bit integer. */
  writeBigUint64(value: bigint): void {
    if (typeof value !== "bigint" || BigInt.asUintN(64, value) !== value) refuse(value, "an unsigned 64-bit bigint");
    scratch.setBigUint64(0, value);
    this.#writeScratch();
  }

  /** Writes a two's complement 64-bit integer. */
  writeBigInt64(value: bigint): void {
    if (typeof value !== "bigint" || BigInt.asIntN(64, value) !== value) refuse(value, "a signed 64-bit bigint");
    scratch.setBigUint64(0, value);
    this.#writeScratch();
  }

  /** Writes the nearest float16. A finite value that would become Infinity is refused. */
  writeFloat16(value: number): void {
    checkFloat(value, FLOAT16_OVERFLOW);
    this.writeBits(toFloat16Bits(value), 16);
  }

  /** Writes the nearest float32. A finite value that would become Infinity is refused. */
  writeFloat32(value: number): void {
    checkFloat(value, FLOAT32_OVERFLOW);
    scratch.setFloat32(0, value);
    // Engines differ in the bits that they give a NaN.
    this.writeBits(value === value ? scratch.getUint32(0) : 0x7fc00000, 32);
  }

  /** Writes any number exactly. */
  writeFloat64(value: number): void {
    checkFloat(value, Infinity);
    if (value === value) scratch.setFloat64(0, value);
    else scratch.setBigUint64(0, 0x7ff8n << 48n);
    this.#writeScratch();
  }

  /** Writes bytes at any bit offset, without their length. */
  writeBytes(source: ByteSource): void {
    const bytes = toBytes(source) ?? refuse(source, "bytes");
    const count = bytes.length;
    const target = this.#reserve(count * 8);
    if (this.#position & 7) {
      for (let i = 0; i < count; i++) this.writeBits(bytes[i], 8);
    } else {
      target.set(bytes, this.#position >> 3);
      this.#position += count * 8;
    }
  }

  /** Writes a varint length and then UTF-8. A lone surrogate becomes U+FFFD. */
  writeString(value: string): void {
    if (typeof value !== "string") refuse(value, "a string");
    let ascii = 0;
    while (ascii < value.length && ascii < SHORT && value.charCodeAt(ascii) < 128) ascii++;
    if (ascii === value.length) {
      this.#writeVarUint(ascii, ascii);
      for (let i = 0; i < ascii; i++) this.writeBits(value.charCodeAt(i), 8);
    } else {
      const bytes = toUtf8(value);
      this.#writeVarUint(bytes.length, bytes.length);
      this.writeBytes(bytes);
    }
  }

  /** Writes zeros up to the next byte boundary. */
  align(): void {
    this.writeBits(0, -this.#position & 7);
  }

  /** Drops everything after the first `bitLength` bits. */
  rewind(bitLength: number): void {
    checkInteger(bitLength, 0, this.#position);
    this.#position = bitLength;
    this.#bytes[bitLength >> 3] &= ~(-1 << (bitLength & 7));
  }

  /** Changes a bit that is already written. */
  patchBit(position: number, value: boolean): void {
    checkInteger(position, 0, this.#position - 1);
    const bit = 1 << (position & 7);
    this.#bytes[position >> 3] = this.#bytes[position >> 3] & ~bit | (value ? bit : 0);
  }

  /**
   * The bytes so far, with zeros after the last bit: a copy that later writes never change, or a view of the caller's
   * buffer, which is shared memory if that is. Writing may go on.
   */
  finish(): Uint8Array<ArrayBuffer> {
    const bytes = this.#bytes;
    const length = this.#position + 7 >>> 3;
    // The constructor makes a view several times faster than subarray() does.
    return this.#growing
      ? bytes.slice(0, length)
      : new Uint8Array(bytes.buffer as ArrayBuffer, bytes.byteOffset, length);
  }

  /** Makes room for `count` more bits. A value of several writes calls this first, so as never to be half written. */
  #reserve(count: number): Uint8Array {
    const needed = Math.ceil((this.#position + count) / 8);
    const bytes = this.#bytes;
    if (needed > bytes.length || needed > MAX_BYTES) {
      const limit = this.#growing ? MAX_BYTES : Math.min(bytes.length, MAX_BYTES);
      if (needed > limit) throw new RangeError(`Expected a buffer of ${needed} bytes, got ${limit}`);
      this.#use(new Uint8Array(needed * 2));
      this.#bytes.set(bytes);
    }
    return this.#bytes;
  }

  #use(bytes: Uint8Array): void {
    if (this.#view && bytes === this.#bytes) return;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#viewEnd = Math.min(bytes.length, MAX_BYTES) - 4 << 3;
    this.#bytes = bytes;
  }

  #writeChecked(value: number, count: number): void {
    checkCount(count);
    checkInteger(value, 0, count && -1 >>> 32 - count);
    if (this.#position + 16 < this.#viewEnd && count > 25) {
      this.writeBits(value & 0xffff, 16);
      return this.writeBits(value >>> 16, count - 16);
    }
    const bytes = this.#reserve(count);
    const used = this.#position & 7;
    let at = this.#position >> 3;
    bytes[at] = bytes[at] & ~(-1 << used) | value << used;
    for (let done = 8 - used; done < count; done += 8) bytes[++at] = value >>> done;
    this.#position += count;
  }

  /** Also makes room for the bytes of a string, so that its length is not left behind alone. */
  #writeVarUint(value: number, bytesToFollow: number): void {
    this.#reserve((((38 - Math.clz32(value | 1)) / 7 | 0) + bytesToFollow) * 8);
    for (; value > 127; value >>>= 7) this.writeBits(value & 127 | 128, 8);
    this.writeBits(value, 8);
  }

  #writeScratch(): void {
    this.#reserve(64);
    this.writeBits(scratch.getUint32(4), 32);
    this.writeBits(scratch.getUint32(0), 32);
  }
}

function checkFloat(value: number, overflow: number): void {
  if (typeof value !== "number" || Math.abs(value) >= overflow && Number.isFinite(value)) {
    refuse(value, `a number below ±${overflow}`);
  }
}
