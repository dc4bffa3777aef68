import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { openApiOnlyLab } from '../integration/openApiOnlyLab';
import { ROOT } from '../lab';
import { openBrowser } from './demo/openBrowser';

const START = ['--import', 'tsx', join(ROOT, 'test/lab/start.ts')];
let lab, discard;

beforeAll(async () => {
  ({ lab, discard } = await openApiOnlyLab());
  await Promise.all(['east', 'west'].map(name => lab.addCluster({ name, nodes: [] })));
});
afterAll(() => discard?.());

/** `npm start -- --kubeconfig`, on a terminal if there are `answers` to give. */
async function start(answers) {
  const line = ['node', ...START, `--kubeconfig=${lab.kubeconfigPath}`, `--dir=${lab.dir}/own`];
  const [program, ...args] = answers ? ['script', '-qec', line.join(' '), '/dev/null'] : line;
  const child = execa(program, args, { cwd: ROOT, reject: false, all: true });
  onTestFinished(async () => {
    if (answers) child.stdin.write('\x03');
    else child.kill('SIGINT');
    await child;
  });
  let printed = '';
  child.all.on('data', chunk => (printed += chunk));
  const until = pattern => expect.poll(() => printed, { timeout: 200_000 }).toMatch(pattern);
  for (const [context, answer] of Object.entries(answers ?? {})) {
    await until(`Import ${context} as`);
    child.stdin.write(`${answer}\n`);
  }
  await until('Ctrl-C stops');

  const browser = await openBrowser(/ready at (\S+)/.exec(printed)[1]);
  onTestFinished(() => browser.close());
  const page = await browser.signIn('admin');
  await page.goto('/atoll');
  return { printed, page };
}
const hasAccount = async name =>
  (await lab.cluster(name).kubectl(['get', 'clusterrolebindings'])).includes('atoll-hub');

test('with nobody to ask, it shows what it would make, makes nothing, and the first page leads on', async () => {
  const { printed, page } = await start();
  expect(printed).toMatch(
    /as the global cluster east\n.*\n +credential +passed[^]*cluster-admin[^]*Add --yes/,
  );
  expect([await hasAccount('east'), await hasAccount('west')]).toEqual([false, false]);
  await page.getByRole('button', { name: 'Import a cluster' }).click();
  await page.getByRole('dialog').getByLabel('Kubeconfig').waitFor();
});

test('it imports the clusters that the person agrees to, and no other', async () => {
  const { page } = await start({ east: 'y', west: '' });
  expect([await hasAccount('east'), await hasAccount('west')]).toEqual([true, false]);
  await page.getByRole('link', { name: 'Make the first project' }).waitFor();
});
