import { mkdtemp, rm } from 'node:fs/promises';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { DEFAULT_CLUSTERS, Lab, labMode, startDemo } from '../lab';
import { benchHealth } from './benchHealth';
import { benchNamespaces } from './benchNamespaces';
import { summarize } from './summarize';

const BENCHMARKS = [benchNamespaces, benchHealth];

if (labMode() === 'none') throw new Error('The benchmarks need the lab, on Linux on x86-64');
{
  await using cleanUp = new AsyncDisposableStack();
  const dir = await mkdtemp(join(tmpdir(), 'atoll-bench-'));
  cleanUp.defer(() => rm(dir, { recursive: true, force: true }));
  const log = (message: string) => console.error(message);
  const lab = await Lab.open({ dir: join(dir, 'lab'), log });
  cleanUp.defer(() => lab.close());
  await Promise.all(DEFAULT_CLUSTERS.map(spec => lab.addCluster(spec)));
  const portal = await startDemo({ dir, lab, log });
  cleanUp.defer(() => portal.stop());

  const rows: Record<string, object> = {};
  for (const benchmark of BENCHMARKS) {
    for (const [name, samples] of Object.entries(await benchmark(lab, portal))) {
      rows[name] = summarize(samples);
    }
  }
  console.log(`${cpus().length} cores of ${cpus()[0]?.model}, lab mode ${lab.mode}`);
  console.table(rows);
}
