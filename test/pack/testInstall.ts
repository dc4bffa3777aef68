import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { checkBackstageCopies } from '../../scripts/checks/checkBackstageCopies';
import { addressToOpen } from '../e2e/demo/addressToOpen';
import { openBrowser } from '../e2e/demo/openBrowser';
import { freePort, Lab, ROOT, TOOLBOX_IMAGE, waitFor } from '../lab';
import { startBackend } from './startBackend';
import { writePortal } from './writePortal';

const IMAGE = 'registry.example.com/atoll-agent:0.2.0';
const DNS_NAME = 'api.shop-web.svc.clusterset.local';
/** A stand-in. The lab's nodes have the image from the same Dockerfile and the same bundle. */
const DOCKER = `#!/bin/sh\n[ "$1" = push ] || for file in Dockerfile dist/atoll-agent.cjs; do cmp "$4/$file" "$ATOLL/packages/agent/$file" || exit 1; done`;

const blocks = [
  ...(await readFile(join(ROOT, 'docs/install.md'), 'utf8')).matchAll(
    /^```(?:\w+ title=")?(\w+)"?\n(.*?)^```/gms,
  ),
];
const [build, fromTarballs, addPackages, login, joinClusters, ...unused] = blocks
  .filter(([, tag]) => tag === 'sh')
  .map(([, , code]) => code);

/** Follows the install page in a new portal. `versions` pins Backstage's packages to an older release. */
export function testInstall({ fromGit = false, ...setting }) {
  let dir, portal, env, lab, backend, browser;

  const shell = script => execa('sh', ['-ec', script], { cwd: portal, env });
  const example = file => join(ROOT, 'docs/examples', file);

  beforeAll(async () => {
    expect(unused).toEqual([]);
    dir = await mkdtemp(join(tmpdir(), 'atoll-pack-'));
    portal = join(dir, 'portal');
    const snippets = Object.fromEntries(blocks.map(([, tag, code]) => [tag, code]));
    const url = await writePortal(portal, await freePort(), { snippets, ...setting });
    await mkdir(join(dir, 'bin'));
    for (const [name, script] of [
      ['docker', DOCKER],
      ['xdg-open', '#!/bin/sh'],
    ])
      await writeFile(join(dir, 'bin', name), script, { mode: 0o755 });
    lab = await Lab.open({ dir: join(dir, 'lab') });
    env = {
      ATOLL: ROOT,
      ATOLL_ENCRYPTION_KEY: randomBytes(32).toString('base64'),
      KUBECONFIG: lab.kubeconfigPath,
      NODE_ENV: undefined,
      PATH: `${join(dir, 'bin')}:${process.env.PATH}`,
      PORTAL: url,
      REPOSITORY: `file://127.0.0.1${ROOT}`,
      XDG_CONFIG_HOME: join(dir, 'config'),
      YARN_ENABLE_IMMUTABLE_INSTALLS: 'false',
    };

    await shell(build);
    await shell(fromGit ? snippets.git : fromTarballs);
    await shell(addPackages);
    await Promise.all([
      shell('cd packages/app && ../../node_modules/.bin/backstage-cli package build'),
      lab.addCluster({ name: 'global', nodes: [] }),
      ...['east', 'west'].map(async name => {
        const cluster = await lab.addCluster({ name });
        await cluster.exec(cluster.nodes[0].name, [
          'ctr',
          '--namespace=k8s.io',
          'images',
          'tag',
          lab.agentImage,
          IMAGE,
        ]);
      }),
    ]);
    backend = startBackend(portal, url, env);
    await backend.ready;
    browser = await openBrowser(url);
  });
  afterAll(async () => {
    await browser?.close();
    await backend?.stop();
    await lab?.close();
    if (dir) await rm(dir, { recursive: true, force: true });
  });

  async function enter(path, { legacy = '' } = {}) {
    const page = await browser.open();
    await page.addInitScript(`localStorage.legacy = '${legacy}'`);
    await page.goto(path);
    await page.getByRole('button', { name: 'Enter' }).click();
    return page;
  }

  test('following the install page, two clusters are joined, and one calls a service of the other', async () => {
    const signingIn = shell(login);
    const page = await enter(await addressToOpen(signingIn));
    await page.getByRole('button', { name: 'Authorize' }).click();
    expect((await signingIn).stdout).toContain('platform admin');
    await shell(joinClusters);

    const west = (...args) => lab.cluster('west').kubectl(args);
    const east = (...args) => lab.cluster('east').kubectl(['-nshop-web', ...args]);
    await shell(
      `yarn atollctl apply --wait -f ${example('namespace.yaml')} ${example('project.yaml')}`,
    );
    await west('apply', '-f', example('web-server.yaml'));
    // The guest is the only user, and nobody approves their own request.
    await shell(
      `sed s/approval/open/ ${example('cluster-set.yaml')} | yarn atollctl apply --wait --yes -f -`,
    );
    await shell(
      `sed /consumers/d ${example('export-request.yaml')} | yarn atollctl apply --wait -f -`,
    );
    await east('run', 'client', `--image=${TOOLBOX_IMAGE}`);
    expect(
      await waitFor('the call', () =>
        east('exec', 'client', '--', 'curl', '-sSf', '-m2', DNS_NAME),
      ),
    ).toBe('The shop');
  });

  test('in a catalog namespace of its own, every relation resolves', async () => {
    const { accessToken } = JSON.parse(
      await readFile(join(dir, 'config/atoll/login.json'), 'utf8'),
    );
    const relations = async () => {
      const response = await fetch(`${env.PORTAL}/api/catalog/entities`, {
        headers: { authorization: `Bearer ${accessToken}` },
      });
      const entities = (await response.json()).filter(({ kind }) => kind !== 'Template');
      const refOf = ({ kind, metadata }) =>
        `${kind}:${metadata.namespace}/${metadata.name}`.toLowerCase();
      const known = new Set(entities.map(refOf));
      return entities.flatMap(entity =>
        entity.relations.map(
          ({ type, targetRef }) =>
            `${refOf(entity)} ${type} ${known.has(targetRef) ? '' : 'missing '}${targetRef}`,
        ),
      );
    };
    await expect
      .poll(relations)
      .toEqual(
        expect.arrayContaining([
          'component:retail/till dependsOn resource:fleet/svc.lab.shop-web.api',
          'resource:fleet/svc.lab.shop-web.api dependsOn resource:fleet/ns.shop.shop-web',
          'resource:fleet/ns.shop.shop-web partOf system:fleet/shop',
          'system:fleet/shop dependsOn resource:fleet/east',
          'resource:fleet/set.lab dependsOn resource:fleet/west',
        ]),
      );
    expect((await relations()).filter(each => each.includes('missing'))).toEqual([]);
  });

  test.each([
    ['new', ''],
    ['old', 'yes'],
  ])('pages, cards and tabs work in the %s frontend system', async (_, legacy) => {
    const page = await enter(`${setting.mountPath}/network`, { legacy });
    await page.getByRole('img', { name: /^east to west: Connected/ }).waitFor();
    await page.getByRole('link', { name: 'east', exact: true }).click();
    await page.getByRole('link', { name: 'In the catalog' }).click();
    await page.waitForURL('**/catalog/fleet/resource/east');
    await page.getByRole('region', { name: 'Atoll' }).getByText('1 of 1 ready').waitFor();
    await page.goto('/catalog/fleet/resource/east/atoll');
    await page.getByRole('row', { name: 'east-gateway-1' }).waitFor();
    await page.goto('/catalog/retail/component/till');
    await page.getByRole('button', { name: `Copy ${DNS_NAME}` }).waitFor();

    // A cluster that Atoll does not manage.
    await page.goto('/catalog/default/resource/mainframe');
    await page.getByText('Overview').waitFor();
    expect(
      await page
        .getByRole('region', { name: 'Atoll' })
        .or(page.locator('[href$="mainframe/atoll"]'))
        .count(),
    ).toBe(0);
    expect(browser.pageErrors).toEqual([]);
  });

  test('Atoll has brought no second copy of any Backstage package', async () => {
    await checkBackstageCopies(join(portal, 'yarn.lock'));
    const lock = parse(await readFile(join(portal, 'yarn.lock'), 'utf8'));
    const needed = Object.entries(lock).flatMap(([name, { dependencies = {} }]) =>
      name.startsWith('@atoll/') ? Object.keys(dependencies) : [],
    );
    expect(needed).toContain('@atoll/kube');
    expect(needed.filter(name => name.startsWith('@backstage/'))).toEqual([]);
  });

  test("a connector's WebSocket reaches the hub, which asks for its key", async () => {
    const headers = { connection: 'upgrade', upgrade: 'websocket' };
    const call = request(`${env.PORTAL}/api/atoll/v1alpha1/tunnel`, { headers }).end();
    const [response] = await once(call, 'response');
    // Express would answer with a body.
    expect([response.resume().statusCode, response.headers['content-length']]).toEqual([401, '0']);
  });

  test('the packages hold their templates and config schemas', async () => {
    const filesOf = name =>
      readdir(join(portal, 'node_modules/@atoll', `backstage-plugin-${name}`), { recursive: true });
    expect(await filesOf('scaffolder-backend-module-atoll')).toContain(
      'templates/new-namespace.yaml',
    );
    for (const name of [
      'atoll',
      'atoll-backend',
      'atoll-backend-module-lifecycle',
      'catalog-backend-module-atoll',
    ])
      expect(await filesOf(name)).toContain('config.d.ts');
  });
}
