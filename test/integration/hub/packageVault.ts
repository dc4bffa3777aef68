import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const VAULT_CHART = join(import.meta.dirname, 'vault-chart');

/** A folder with the chart as 1.0.0, and as 2.0.0 with a newer form of its CRD. */
export async function packageVault() {
  const folder = await mkdtemp(join(tmpdir(), 'atoll-vault-'));
  for (const [version, form] of [
    ['1.0.0', 'first'],
    ['2.0.0', 'second'],
  ]) {
    await cp(VAULT_CHART, join(folder, version), { recursive: true });
    for (const file of ['Chart.yaml', 'crds/locks.yaml']) {
      const text = await readFile(join(VAULT_CHART, file), 'utf8');
      await writeFile(
        join(folder, version, file),
        text.replace('1.0.0', version).replace('first', form),
      );
    }
  }
  return {
    atoll: { extensions: [{ name: 'vault', source: { folder } }] },
    remove: () => rm(folder, { recursive: true, force: true }),
  };
}
