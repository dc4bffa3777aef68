import { readFile } from 'node:fs/promises';

/** Backstage's packages find each other by identity, which a second copy breaks. */
export async function checkBackstageCopies(lockfile: string): Promise<void> {
  const resolutions = (await readFile(lockfile, 'utf8')).matchAll(
    /resolution: "(@backstage\/[^@]+)@/g,
  );
  const copies = Map.groupBy(resolutions, match => match[1]);
  const doubled = [...copies].filter(([, found]) => found.length > 1).map(([name]) => name);
  if (doubled.length) throw new Error(`Installed twice: ${doubled.join(', ')}. Run: yarn dedupe`);
}
