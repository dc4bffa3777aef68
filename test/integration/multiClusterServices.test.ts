import { join } from 'node:path';
import { builtinTypes } from '@atoll/kube';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { waitFor } from '../lab';
import { openMembers } from './mesh/openMembers';
import { NOTHING, PORTS } from './mesh/Workloads';

// With this folder, east has the upstream CRDs and west the chart's, so both must take every write.
const UPSTREAM = process.env.ATOLL_UPSTREAM_CRDS;
let east, west, close;

async function installUpstreamCrds(cluster) {
  if (!UPSTREAM || cluster.name !== 'east') return;
  for (const plural of ['serviceexports', 'serviceimports']) {
    await cluster.kubectl(['create', '-f', join(UPSTREAM, `mcs-${plural}.yaml`)]);
  }
}

beforeAll(async () => {
  ({ east, west, close } = await openMembers({
    exports: 'open',
    beforeChart: installUpstreamCrds,
  }));
});
afterAll(() => close?.());

/** Creation times have one-second steps, and east wins a tie, so east's export is the oldest. */
async function offerBoth(name, [eastSpec, eastExport], [westSpec, westExport]) {
  await east.offer(name, eastSpec, { spec: eastExport });
  await west.offer(name, westSpec, { spec: westExport });
  for (const member of [east, west]) {
    await expect.poll(async () => (await member.importOf(name))?.status?.clusters).toHaveLength(2);
  }
}

const sticky = timeoutSeconds => ({
  sessionAffinity: 'ClientIP',
  sessionAffinityConfig: { clientIP: { timeoutSeconds } },
});

it.runIf(UPSTREAM)('runs against the upstream CRDs on east', async () => {
  const crds = await east.cluster.kubectl(['get', 'crds', '-ojsonpath={..annotations}']);
  expect(crds).not.toContain('meta.helm.sh');
});

it("holds back a new node's endpoints until its route agent has been ready", async () => {
  const kubectl = (...args) => east.cluster.kubectl(['-natoll-mesh', ...args]);
  const label = '--labels=app.kubernetes.io/component=route-agent';
  const report = (status, lastTransitionTime) => {
    const conditions = [{ type: 'Ready', status, lastTransitionTime }];
    const patch = { status: { startTime: '2030-01-01T00:00:00Z', conditions } };
    return kubectl('patch', 'pod/new', '--subresource=status', `-p${JSON.stringify(patch)}`);
  };
  const serve = hosts =>
    east.write({
      ...builtinTypes.endpointSlice,
      metadata: { ...east.named('young'), labels: { 'kubernetes.io/service-name': 'young' } },
      ...{ addressType: 'IPv4', ports: [{ name: 'http', port: 8080 }] },
      endpoints: Object.entries(hosts).map(([host, nodeName]) => ({
        nodeName,
        addresses: [east.address(host)],
      })),
    });
  const untilCalled = (...hosts) =>
    expect.poll(() => west.backends('young')).toEqual(hosts.map(host => east.address(host)));

  await east.offer('young');
  await east.write({ ...builtinTypes.node, metadata: { name: 'new' } });
  await kubectl('run', 'new', '--image=none', label, '--overrides={"spec":{"nodeName":"new"}}');
  await serve({ 6: 'old', 7: 'new' });
  await untilCalled(6);

  await report('True', '2030-01-01T00:00:30Z');
  await untilCalled(6, 7);

  // Its routes outlast the agent's troubles.
  await report('False', '2030-01-01T00:00:40Z');
  await serve({ 6: 'old', 7: 'new', 8: 'new' });
  await untilCalled(6, 7, 8);
});

it("carries a Service's properties to every member, and none of its metadata", async () => {
  const properties = {
    ...sticky(30),
    internalTrafficPolicy: 'Local',
    trafficDistribution: 'PreferClose',
  };
  const ports = [{ ...PORTS[0], appProtocol: 'kubernetes.io/h2c' }];
  const spec = { exportedLabels: { tier: 'web' }, exportedAnnotations: { docs: 'See the wiki' } };
  await east.offer('whole', { ...properties, ports }, { spec, annotations: { secret: 'no' } });
  for (const member of [east, west]) {
    await expect
      .poll(() => member.importOf('whole'))
      .toMatchObject({
        metadata: { labels: { tier: 'web' }, annotations: { docs: 'See the wiki' } },
        spec: {
          ...properties,
          type: 'ClusterSetIP',
          ipFamilies: ['IPv4'],
          ports: [{ name: 'http', port: 80, protocol: 'TCP', appProtocol: 'kubernetes.io/h2c' }],
        },
        status: {
          clusters: [{ cluster: 'east' }],
          conditions: [{ type: 'Ready', status: 'True' }],
        },
      });
    expect((await member.importOf('whole')).metadata.annotations).not.toHaveProperty('secret');
  }
  await expect
    .poll(() => east.reasons('whole'))
    .toEqual({ Valid: 'Valid', Ready: 'Exported', Conflict: 'NoConflicts' });
});

it.each(['NodePort', 'LoadBalancer'])('exports a %s Service as ClusterSetIP', async type => {
  const name = type.toLowerCase();
  await west.offer(name, { type });
  await expect.poll(() => east.importOf(name)).toHaveProperty('spec.type', 'ClusterSetIP');
});

it('calls an ExternalName Service invalid', async () => {
  await east.offer('alias', { type: 'ExternalName', externalName: 'example.test' });
  await expect.poll(() => east.reasons('alias')).toMatchObject({ Valid: 'InvalidServiceType' });
  expect(await west.madeFor('alias')).toEqual(NOTHING);
});

it.each([
  ['TypeConflict', [{ clusterIP: 'None' }], [{}], { spec: { type: 'Headless' } }],
  ['SessionAffinityConflict', [{}], [sticky(9)], { spec: { sessionAffinity: 'None' } }],
  ['SessionAffinityConfigConflict', [sticky(8)], [sticky(9)], { spec: sticky(8) }],
  [
    'InternalTrafficPolicyConflict',
    [{}],
    [{ internalTrafficPolicy: 'Local' }],
    { spec: { internalTrafficPolicy: 'Cluster' } },
  ],
  [
    'TrafficDistributionConflict',
    [{ trafficDistribution: 'PreferClose' }],
    [{}],
    { spec: { trafficDistribution: 'PreferClose' } },
  ],
  [
    'LabelsConflict',
    [{}, { exportedLabels: { a: '1' } }],
    [{}, { exportedLabels: { a: '2' } }],
    { metadata: { labels: { a: '1' } } },
  ],
  [
    'AnnotationsConflict',
    [{}, { exportedAnnotations: { a: '1' } }],
    [{}],
    { metadata: { annotations: { a: '1' } } },
  ],
])('raises %s on every export, and the oldest wins', async (reason, older, newer, expected) => {
  const name = reason.toLowerCase();
  await offerBoth(name, older, newer);
  for (const member of [east, west]) {
    await expect
      .poll(async () => (await member.reasons(name)).Conflict?.split(','))
      .toContain(reason);
    expect(await member.importOf(name)).toMatchObject(expected);
  }
});

it('joins the ports, and keeps a losing one from its cluster', async () => {
  const admin = { name: 'admin', port: 90 };
  await offerBoth('ports', [{}], [{ ports: [{ ...PORTS[0], port: 81 }, admin] }]);
  await expect.poll(() => west.reasons('ports')).toMatchObject({ Conflict: 'PortConflict' });
  expect((await west.importOf('ports')).spec.ports).toMatchObject([{ port: 80 }, admin]);
  await expect.poll(() => west.backends('ports')).toEqual(['10.1.0.5']);
});

it("keeps an import and its IP for as long as any export, and counts only exporters' Services", async () => {
  await offerBoth('lasting', [{}], [{}]);
  const { ips } = (await west.importOf('lasting')).spec;
  await east.admin.delete(east.exportOf('lasting'));
  await expect.poll(() => west.backends('lasting')).toEqual(['10.2.0.5']);
  await expect.poll(() => east.backends('lasting')).toEqual(['10.2.0.5']);
  expect((await west.importOf('lasting')).spec.ips).toEqual(ips);
  await west.admin.delete(west.exportOf('lasting'));
  await expect.poll(() => west.madeFor('lasting')).toEqual(NOTHING);
});

it('imports into a namespace only once that exists', async () => {
  await west.in('late').createNamespace();
  await west.in('late').offer('api');
  await waitFor('the own import', () => west.in('late').importOf('api'));
  expect(await east.admin.get(builtinTypes.namespace, { name: 'late' })).toBeUndefined();
  await east.in('late').createNamespace();
  await expect.poll(() => east.in('late').backends('api')).toEqual(['10.2.0.5']);
});
