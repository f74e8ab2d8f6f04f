/** A Markdown table that also lines up in a terminal. The first column is text and the others are figures. */
export function formatTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const widths = header.map((title, i) => Math.max(title.length, ...rows.map((row) => row[i].length)));
  const rule = widths.map((width, i) => "-".repeat(width - 1) + (i ? ":" : "-"));
  return [header, rule, ...rows]
    .map((row) => `| ${row.map((cell, i) => i ? cell.padStart(widths[i]) : cell.padEnd(widths[i])).join(" | ")} |`)
    .join("\n");
}
