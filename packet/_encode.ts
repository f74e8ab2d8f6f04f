import { BitWriter, type ByteSource, type Packer } from "@tickpack/bitstream";
import { crc32 } from "@tickpack/bitstream/crc32";
import { CHECKSUM_BYTES, DELTA_MARK, type Format, listVersions } from "./_format.ts";
import { checkCallOptions } from "./_options.ts";

export interface Options {
  version?: number;
  baseline?: unknown;
  into?: ByteSource;
}

const OPTIONS = ["version", "baseline", "into"];

/** A writer that has grown past this is let go, so that one huge packet does not pin its memory. */
const MAX_KEPT_BITS = 8 * 1024 * 1024;

// Stacks, because a packer may itself encode a packet. A writer whose packer throws is not put back.
const growingWriters: BitWriter[] = [];
const fillingWriters: BitWriter[] = [];

function borrowWriter(into?: ByteSource): BitWriter {
  const writer = (into === undefined ? growingWriters : fillingWriters).pop() ?? new BitWriter();
  writer.reset(into);
  return writer;
}

function finishWriter(writer: BitWriter, into?: ByteSource): Uint8Array<ArrayBuffer> {
  if (writer.bitLength <= MAX_KEPT_BITS) (into === undefined ? growingWriters : fillingWriters).push(writer);
  return writer.finish();
}

/** A baseline as the wire sees it, which is the same for the sender's raw value and the receiver's decoded one. */
export function packBaseline(packer: Packer<unknown>, baseline: unknown): Uint8Array {
  const writer = borrowWriter();
  packer.pack(writer, baseline);
  return finishWriter(writer);
}

/** Writes a packet, after a link's kind byte if there is one. */
export function encode(
  format: Format,
  value: unknown,
  options: Options | undefined,
  kind?: number,
): Uint8Array<ArrayBuffer> {
  checkCallOptions(options, OPTIONS, "encode");
  const number = options?.version ?? format.newest;
  const version = Number.isInteger(number) ? format.versions[number] : undefined;
  if (!version) throw new RangeError(`Cannot encode version ${number}: the packet has ${listVersions(format)}`);
  const baseline = options?.baseline;
  const writer = borrowWriter(options?.into);

  if (kind !== undefined) writer.writeBits(kind, 8);
  if (baseline === undefined) {
    writer.writeBits(number, 8);
    version.packer.pack(writer, value);
  } else {
    if (!version.deltaPacker) {
      throw new TypeError(`Cannot encode a delta: version ${number} has no write and read, so leave out the baseline`);
    }
    const packed = packBaseline(version.packer, baseline);
    writer.writeBits(DELTA_MARK, 8);
    writer.writeBits(number, 8);
    writer.writeSigned(crc32(packed, 0, packed.length), 32);
    version.deltaPacker.write(writer, baseline, value);
  }
  if (format.checksum) {
    writer.align();
    writer.writeBits(0, CHECKSUM_BYTES * 8);
  }

  const bytes = finishWriter(writer, options?.into);
  if (bytes.length > format.maxBytes) {
    throw new RangeError(`Cannot encode ${bytes.length} bytes: send less, or raise maxBytes from ${format.maxBytes}`);
  }
  if (format.checksum) {
    const end = bytes.length - CHECKSUM_BYTES;
    const crc = crc32(bytes, 0, end);
    for (let i = 0; i < CHECKSUM_BYTES; i++) bytes[end + i] = crc >> i * 8;
  }
  return bytes;
}
