/** Cycles among the folders, of which it finds at least one if there are any. */
export function folderCycles(imports: Map<string, Set<string>>): string[][] {
  const cycles: string[][] = [];
  const done = new Set<string>();
  function visit(path: string[], folder: string): void {
    if (path.includes(folder))
      return void cycles.push([...path.slice(path.indexOf(folder)), folder]);
    if (done.has(folder)) return;
    for (const next of imports.get(folder) ?? [])
      if (next !== folder) visit([...path, folder], next);
    done.add(folder);
  }
  for (const folder of imports.keys()) visit([], folder);
  return cycles;
}
