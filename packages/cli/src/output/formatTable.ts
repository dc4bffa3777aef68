/** Left-aligned columns. Control characters go, since cells contain what clusters and people wrote. */
export function formatTable(rows: string[][]): string {
  const cells = rows.map(row => row.map(cell => cell.replace(/\p{Cc}+/gu, ' ')));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  const pad = (cell: string, column: number) => cell.padEnd(widths[column] ?? 0);
  return cells.map(row => row.map(pad).join('   ').trimEnd()).join('\n');
}
