import { glob } from 'node:fs/promises';
import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { labMode } from '../test/lab/labMode';
import { prepare } from '../test/lab/prepare';
import { checkBackstageCopies } from './checks/checkBackstageCopies';
import { checkImports } from './checks/checkImports';
import { checkLinks } from './checks/checkLinks';
import { checkGenerated } from './generated/generatedFiles';
import { runTool } from './runTool';

const charts = (await Array.fromAsync(glob('packages/charts/*/Chart.yaml'))).map(dirname);
const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { all: { type: 'boolean' } },
});
const vitest =
  (project: string, ...options: string[]) =>
  () =>
    runTool('vitest', 'run', `--project=${project}`, ...options);

const mode = labMode();
const STAGES: Record<string, () => Promise<void>> = {
  format: () => runTool('prettier', '--check', '.'),
  types: () => runTool('tsc'),
  lint: () => runTool('eslint', '--max-warnings=0', '.'),
  imports: () => checkImports(process.cwd()),
  unused: () => runTool('knip', '--no-progress'),
  copies: () => checkBackstageCopies('yarn.lock'),
  generated: () => checkGenerated(process.cwd()),
  links: checkLinks,
  charts: () => runTool('helm', 'lint', '--strict', ...charts),
  unit: vitest('unit'),
  integration: vitest('integration'),
  pack: vitest('pack'),
  // Its suites share a lab, so one failure would bring many more that hide it.
  e2e: vitest('e2e', '--bail=1'),
  lifecycle: vitest('lifecycle'),
  hub: vitest('hub'),
  lab: vitest('fullLab'),
  kernel: vitest('kernel'),
  peers: vitest('peers'),
  engines: vitest('engines'),
  git: vitest('git'),
};
const NEED_PEERS = ['peers', 'engines'];
/** With these, a run would take more than an hour. */
const LONG = ['pack', 'git', 'lifecycle', 'hub', 'lab', 'kernel', ...NEED_PEERS];
const NEED_BUILDS = ['integration', 'e2e', ...LONG];
const CANNOT_RUN = { full: [], 'api-only': NEED_BUILDS.slice(1), none: NEED_BUILDS }[mode];

const failed = [];
const asked = positionals.length
  ? positionals
  : Object.keys(STAGES).filter(name => values.all || !LONG.includes(name));
const left = asked.filter(name => CANNOT_RUN.some(each => each === name));
const lackPeers = process.env.ATOLL_PEERS ? [] : asked.filter(name => NEED_PEERS.includes(name));
const chosen = asked.filter(each => !left.includes(each) && !lackPeers.includes(each));
// The first stages leave a core free, and read nothing that this writes.
const prepared = chosen.includes('e2e') ? prepare() : undefined;
for (const name of chosen) {
  if (NEED_BUILDS.includes(name)) await prepared;
  const started = Date.now();
  console.log(`\n== ${name}`);
  try {
    const stage = STAGES[name];
    if (!stage) throw new Error(`The stages are: ${Object.keys(STAGES).join(', ')}`);
    await stage();
    console.log(`== ${name} passed in ${Math.round((Date.now() - started) / 1000)} s`);
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    failed.push(name);
  }
}

if (left.length) {
  console.log(
    `\nNot run: ${left.join(', ')}. The lab needs Linux on x86-64, and its pods need root.`,
  );
  // A build server must not pass on part of the tests.
  if (process.env.CI) failed.push(...left);
}
if (lackPeers.length) {
  console.log(
    `\nNot run: ${lackPeers.join(', ')}. Set ATOLL_PEERS to the folder that docs/lab.md describes.`,
  );
  if (positionals.length) failed.push(...lackPeers);
}
console.log(failed.length ? `\nFailed: ${failed.join(', ')}` : '\nPassed');
process.exitCode = failed.length ? 1 : 0;
