import { existsSync } from 'node:fs';
import { glob, readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { brokenLinks } from './brokenLinks';

/** Every link leads somewhere, and every page of the manual is in its contents. */
export async function checkLinks(): Promise<void> {
  const pages = new Map<string, string>();
  for await (const file of glob(['*.md', 'docs/*.md', '{packages,plugins}/*/README.md']))
    pages.set(file, await readFile(file, 'utf8'));
  const problems = brokenLinks(pages, existsSync);
  const manual = [...pages.keys()].filter(page => /^docs\/(?!index)/.test(page));
  for (const contents of ['mkdocs.yml', 'docs/index.md', 'README.md']) {
    const listed = new Set((await readFile(contents, 'utf8')).match(/[\w-]+\.md/g));
    for (const page of manual)
      if (!listed.has(basename(page))) problems.push(`${contents} does not list ${page}`);
  }
  if (problems.length) throw new Error(problems.join('\n'));
}
