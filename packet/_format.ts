import type { DeltaPacker, Packer } from "@tickpack/bitstream";

/** A delta starts with this byte in place of a version, so that no reader takes it for a whole value. */
export const DELTA_MARK = 0;

export const CHECKSUM_BYTES = 4;

const DEFAULT_MAX_BYTES = 16 * 1024 * 1024;

export interface Version {
  readonly number: number;
  readonly packer: Packer<unknown>;
  /** The same packer, if it can write deltas. */
  readonly deltaPacker: DeltaPacker<unknown> | undefined;
  /** The steps from this version to the newest. */
  readonly upgrades: readonly ((value: unknown) => unknown)[];
}

/** A checked packet definition: all that sender and receiver agree on. */
export interface Format {
  readonly versions: readonly (Version | undefined)[];
  readonly newest: number;
  readonly checksum: boolean;
  readonly maxBytes: number;
}

export interface Definition {
  versions: Record<number, Packer<unknown> & Partial<DeltaPacker<unknown>>>;
  upgrades?: Record<number, (value: unknown) => unknown>;
  checksum?: boolean;
  maxBytes?: number;
}

export function toFormat(definition: Definition): Format {
  const { versions: packers = {}, upgrades = {}, checksum = false, maxBytes = DEFAULT_MAX_BYTES, ...rest } = definition;
  for (const key of Object.keys(rest)) fail(`${key} is not one of versions, upgrades, checksum and maxBytes`);
  if (!Number.isInteger(maxBytes) || maxBytes < 1) fail(`maxBytes is ${maxBytes}, and must be a positive integer`);

  // Integer keys come in ascending order.
  const numbers = Object.keys(packers).map((key) =>
    /^[1-9]\d*$/.test(key) && +key < 256 ? +key : fail(`version ${key} is not an integer from 1 to 255`)
  );
  const newest = numbers.at(-1) ?? fail("it needs at least one version, as in { versions: { 1: packer } }");
  const older = numbers.slice(0, -1);
  for (const key of Object.keys(upgrades)) {
    if (!older.includes(+key)) fail(`upgrades[${key}] is never used: key each upgrade by the version that it reads`);
  }
  const steps = older.map((number, i) =>
    typeof upgrades[number] === "function"
      ? upgrades[number]
      : fail(`upgrades[${number}] must be a function from version ${number} to version ${numbers[i + 1]}`)
  );

  const versions = new Array<Version | undefined>(256).fill(undefined);
  numbers.forEach((number, i) => {
    const packer = packers[number];
    if (typeof packer?.pack !== "function" || typeof packer.unpack !== "function") {
      fail(`version ${number} must be a packer, with pack and unpack`);
    }
    const deltaPacker = packer.write && packer.read ? packer as DeltaPacker<unknown> : undefined;
    versions[number] = { number, packer, deltaPacker, upgrades: steps.slice(i) };
  });
  return { versions, newest, checksum, maxBytes };
}

export function listVersions(format: Format): string {
  return format.versions.flatMap((version) => version?.number ?? []).join(", ");
}

function fail(problem: string): never {
  throw new TypeError(`Cannot define the packet: ${problem}`);
}
