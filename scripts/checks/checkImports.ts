import { glob, readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import ts from 'typescript';
import { readWorkspaces } from '../readWorkspaces';
import { folderCycles } from './folderCycles';
import { importProblem } from './importProblem';

/** The folders right under this one import one way. Its own files count as one more folder. */
const LAYERED = 'plugins/atoll-backend/src/';

function layerOf(path: string): string {
  const [first = '', second] = path.slice(LAYERED.length).split('/');
  return second ? first : 'src';
}

export async function checkImports(root: string): Promise<void> {
  const problems = [];
  const layers = new Map<string, Set<string>>();
  for (const workspace of await readWorkspaces(root)) {
    const sources = { cwd: root, exclude: ['**/*.test.ts'] };
    for await (const file of glob(`${workspace.folder}/src/**/*.{ts,tsx}`, sources)) {
      const { importedFiles } = ts.preProcessFile(await readFile(join(root, file), 'utf8'));
      for (const { fileName } of importedFiles) {
        const problem = importProblem(workspace, file, fileName);
        if (problem) problems.push(`${file}: "${fileName}" ${problem}`);
        if (!file.startsWith(LAYERED) || !fileName.startsWith('.')) continue;
        const imported = layerOf(posix.join(posix.dirname(file), fileName));
        layers.set(layerOf(file), (layers.get(layerOf(file)) ?? new Set<string>()).add(imported));
      }
    }
  }
  for (const cycle of folderCycles(layers))
    problems.push(`${LAYERED}: folders import each other: ${cycle.join(' -> ')}`);
  if (problems.length) throw new Error(problems.join('\n'));
}
