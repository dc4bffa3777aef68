import { readFile } from 'node:fs/promises';
import { runTool } from '../runTool';
import { apiReports } from './apiReports';
import { fieldsPage } from './fieldsPage';

/** By path: the committed files that follow from the source. */
export async function generatedFiles(root: string): Promise<Map<string, string>> {
  // After an incremental run, the members of a union may come in another order.
  await runTool('tsc', '--incremental', 'false');
  const files = await apiReports(root);
  return files.set('docs/fields.md', fieldsPage(root));
}

export async function checkGenerated(root: string): Promise<void> {
  const stale = [];
  for (const [path, text] of await generatedFiles(root))
    if ((await readFile(path, 'utf8').catch(() => '')) !== text) stale.push(path);
  if (stale.length) throw new Error(`Out of date: ${stale.join(', ')}. Run: npm run generate`);
}
