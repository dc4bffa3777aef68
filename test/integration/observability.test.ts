import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  clusterKind,
  clusterSetKind,
  extensionInstallKind,
} from '@atoll/backstage-plugin-atoll-common';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { freePort, ROOT } from '../lab';
import { clusterSet } from './hub/documents';
import { openPlatform } from './hub/openPlatform';

const VALUES = {
  'atoll-hub': ['--set=globalCluster.apiServerUrl=https://api.example.com'],
  'atoll-mesh': [],
};
let platform, admin, port;

beforeAll(async () => {
  port = await freePort();
  platform = await openPlatform(['global'], { atoll: { metrics: { port } } });
  admin = platform.hub.as('admin');
});
afterAll(() => platform?.close());

const promtool = (args, input) => execa('promtool', args, { input, cwd: platform.lab.dir });
const scrape = async () => (await fetch(`http://127.0.0.1:${port}/metrics`)).text();

async function render(chart) {
  const { stdout } = await execa('helm', [
    'template',
    join(ROOT, 'packages/charts', chart),
    '--set=monitoring.enabled=true',
    ...VALUES[chart],
  ]);
  return parseAllDocuments(stdout)
    .map(document => document.toJS())
    .filter(Boolean);
}

test.each(Object.keys(VALUES))(
  'the ServiceMonitor of %s leads to a port of its pods',
  async chart => {
    const objects = await render(chart);
    const { selector, endpoints } = objects.find(each => each.kind === 'ServiceMonitor').spec;
    const has = (labels = {}, wanted) =>
      Object.entries(wanted).every(([key, value]) => labels[key] === value);
    const { spec } = objects.find(
      each => each.kind === 'Service' && has(each.metadata.labels, selector.matchLabels),
    );
    const { targetPort } = spec.ports.find(each => each.name === endpoints[0].port);
    const pods = objects
      .flatMap(each => each.spec?.template ?? [])
      .filter(pod => has(pod.metadata.labels, spec.selector));
    expect(
      pods.filter(pod => pod.spec.containers[0].ports?.some(each => each.name === targetPort)),
    ).toHaveLength(chart === 'atoll-hub' ? 1 : 4);
  },
);

const ACTIVE = { 'atoll_gateway_active{instance="a"}': '1+0x30' };

test.each([
  ['atoll-mesh', ['AtollTunnelDown'], { ...ACTIVE, 'atoll_connection_up{instance="a"}': '0+0x30' }],
  [
    'atoll-mesh',
    [],
    {
      ...ACTIVE,
      'atoll_gateway_active{instance="b"}': '0+0x30',
      'atoll_connection_up{instance="b"}': '0+0x30',
    },
  ],
  ['atoll-mesh', ['AtollNoActiveGateway'], { 'atoll_gateway_active{instance="a"}': '0+0x30' }],
  ['atoll-mesh', ['AtollAgentFailing'], { atoll_agent_failures_total: '0+12x30' }],
  [
    'atoll-hub',
    ['AtollClusterUnreachable'],
    { 'atoll_cluster_reachable{name="east"}': '1 0+0x30' },
  ],
  ['atoll-hub', ['AtollMemberTunnelDown'], { atoll_cluster_tunnel_up: '0+0x30' }],
  [
    'atoll-hub',
    ['AtollReconcileFailing'],
    { 'atoll_reconciles_total{outcome="failure"}': '0+1x30' },
  ],
  ['atoll-hub', [], { 'atoll_reconciles_total{outcome="failure"}': '0 3+0x30' }],
  ['atoll-hub', ['AtollChangeFailed'], { 'atoll_resources{reason="RolledBack"}': '1+0x30' }],
  ['atoll-hub', ['AtollReplicasEvicted'], { atoll_evictions_total: '0x5 1x5 2x5 3x15' }],
  ['atoll-hub', [], { atoll_evictions_total: '0x5 1x25' }],
])('%s fires %j on %j', async (chart, alerts, series) => {
  const { spec } = (await render(chart)).find(each => each.kind === 'PrometheusRule');
  const check = {
    expr: 'count by (alertname) (ALERTS{alertstate="firing"})',
    eval_time: '25m',
    exp_samples: alerts.map(name => ({ labels: `{alertname="${name}"}`, value: 1 })),
  };
  const input_series = Object.entries(series).map(([name, values]) => ({ series: name, values }));
  const tests = {
    rule_files: ['rules.yaml'],
    tests: [{ interval: '1m', input_series, promql_expr_test: [check] }],
  };
  await writeFile(join(platform.lab.dir, 'rules.yaml'), JSON.stringify(spec));
  await writeFile(join(platform.lab.dir, 'tests.yaml'), JSON.stringify(tests));
  expect((await promtool(['test', 'rules', 'tests.yaml'])).stdout).toContain('SUCCESS');
});

test("a member's settings reach its chart, which a newer image in config does not roll", async () => {
  const { metadata, spec } = await admin.get(clusterKind, { name: 'global' });
  const mesh = { managedElsewhere: true, monitoring: { labels: { release: 'prometheus' } } };
  const network = { podCidrs: ['10.10.0.0/16'] };
  await admin.apply(clusterKind, { metadata, spec: { ...spec, mesh, network } });
  await admin.applyAll([clusterSet('one', { clusters: ['global'], cable: 'none' })]);
  const agents = async () => (await admin.get(clusterSetKind, { name: 'one' })).status;
  await expect.poll(agents).toHaveProperty('agents');

  await platform.hub.restart({ ...platform.hub.atoll, agentImage: 'atoll.local/agent:newer' });
  await expect.poll(agents).toMatchObject({ newestAgents: { image: 'atoll.local/agent:newer' } });
  const values = async () =>
    (await admin.view(extensionInstallKind, { name: 'atoll-mesh.global' }, 'values')).values;
  expect(await values()).toMatchObject({
    image: 'atoll.local/agent:unbuilt',
    monitoring: { enabled: true, ...mesh.monitoring },
  });
  expect(await platform.read('global', 'deployment', 'atoll-dns', '-natoll-mesh')).toBeUndefined();
  await platform.hub.atollctl('upgrade one --set');
  await expect.poll(values).toMatchObject({ image: 'atoll.local/agent:newer' });
});

test("the hub's metrics are well formed, and show a cluster that stops answering", async () => {
  const metrics = await scrape();
  await promtool(['check', 'metrics'], metrics);
  expect(metrics).toContain('atoll_cluster_reachable{name="global"} 1');
  await expect.poll(scrape).toContain('atoll_cluster_worker{name="global"} 1');
  expect(metrics).toMatch(/^atoll_reconciles_total\{kind="Cluster",outcome="success"\} \d/m);
  await platform.lab.cluster('global').stopApi();
  await expect.poll(scrape).toContain('atoll_cluster_reachable{name="global"} 0');
});
