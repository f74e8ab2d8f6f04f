import type { Terminal } from "./terminal.ts";

export function formatNumber(value: number, decimals = 0): string {
  return value.toLocaleString("en-US", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

/** Prints rows that come largest first. Those past the limit are summed in one. */
export function printCosts(
  terminal: Terminal,
  heading: string,
  rows: { path: string; bits: number }[],
  limit = Infinity,
): void {
  const sum = (part: typeof rows) => part.reduce((bits, row) => bits + row.bits, 0);
  const rest = rows.slice(limit), total = sum(rows), shown = rows.slice(0, limit);
  if (rest.length) shown.push({ path: `(${rest.length} more)`, bits: sum(rest) });
  shown.push({ path: "(total)", bits: total });
  terminal.table([
    ["Field", heading, "Share"],
    ...shown.map(({ path, bits }) => [path, formatNumber(bits, 1), `${formatNumber(bits / total * 100, 1)}%`]),
  ]);
}
