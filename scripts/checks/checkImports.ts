import { glob, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import ts from 'typescript';
import { readWorkspaces } from '../readWorkspaces';
import { importProblem } from './importProblem';

export async function checkImports(root: string): Promise<void> {
  const problems = [];
  for (const workspace of await readWorkspaces(root)) {
    const sources = { cwd: root, exclude: ['**/*.test.ts'] };
    for await (const file of glob(`${workspace.folder}/src/**/*.{ts,tsx}`, sources)) {
      const { importedFiles } = ts.preProcessFile(await readFile(join(root, file), 'utf8'));
      for (const { fileName } of importedFiles) {
        const problem = importProblem(workspace, file, fileName);
        if (problem) problems.push(`${file}: "${fileName}" ${problem}`);
      }
    }
  }
  if (problems.length) throw new Error(problems.join('\n'));
}
