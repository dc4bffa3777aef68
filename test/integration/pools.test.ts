import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { untilReady } from '../lab';
import { LAB_CLASSES } from '../lab/engines/labClasses';
import { workloadCluster } from './hub/documents';
import { openPlatform } from './hub/openPlatform';

const AUTOSCALER = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group';
const [LAB] = LAB_CLASSES;
const [WORKER] = LAB.spec.workers.machineDeployments;
let platform, admin;

const kubectl = (line, input, cluster = 'global') =>
  platform.lab.cluster(cluster).kubectl(line.split(' '), { input: input && JSON.stringify(input) });
const addClass = (name, spec, namespace = 'default') =>
  kubectl('apply -f-', { ...LAB, metadata: { name, namespace }, spec: { ...LAB.spec, ...spec } });
const engineCluster = (name, namespace = 'default') =>
  platform.read('global', 'clusters.cluster.x-k8s.io', name, `-n${namespace}`);
const atollctl = line => platform.hub.atollctl(line);

beforeAll(async () => {
  platform = await openPlatform(['global']);
  admin = platform.hub.as('admin');
  await platform.lab.startEngines();
  await addClass('growing');
});
afterAll(() => platform?.close());

describe('a cluster that Atoll makes', () => {
  const north = { name: 'north' };
  const apply = (provision, spec) =>
    admin.applyAll(
      [workloadCluster('north', { class: 'growing', version: 'v1.34.3', ...provision }, spec)],
      { confirm: 'north' },
    );
  const workers = async () => (await engineCluster('north')).spec.topology.workers;
  const main = { name: 'main', replicas: 0 };

  test.each([
    [{ name: 'a' }, 'replicas: is required, unless'],
    [{ ...main, autoscale: { min: 1, max: 2 } }, 'must be left out with autoscale'],
    [{ name: 'a', autoscale: { min: 3, max: 2 } }, 'max: must be at least min'],
    [{ ...main, labels: { 'atoll.dev/gateway': 'true' } }, 'is reserved for Atoll'],
  ])('refuses the pool %j', async (pool, message) => {
    await expect(apply({ workers: [pool] })).rejects.toThrow(message);
  });

  test('refuses a Service range that EKS would not take', async () => {
    const templateRef = {
      ...LAB.spec.controlPlane.templateRef,
      kind: 'AWSManagedControlPlaneTemplate',
    };
    await addClass('eks', { controlPlane: { templateRef } });
    await expect(
      apply({ class: 'eks' }, { network: { serviceCidrs: ['100.64.0.0/20'] } }),
    ).rejects.toThrow('on EKS');
  });

  test('gives the engine its labels, and pools with bounds, taints and a failure domain', async () => {
    const gpu = {
      ...{
        name: 'gpu',
        autoscale: { min: 0, max: 3 },
        failureDomain: 'b',
        labels: { disk: 'ssd' },
      },
      taints: [{ key: 'gpu', effect: 'NoSchedule' }],
    };
    await apply({ labels: { cni: 'calico' }, annotations: { note: 'a' }, workers: [main, gpu] });
    await untilReady(admin, clusterKind, north);
    expect((await engineCluster('north')).metadata).toMatchObject({
      labels: { cni: 'calico' },
      annotations: { note: 'a' },
    });
    expect((await workers()).machineDeployments[1]).toEqual({
      ...{ name: 'gpu', class: 'default', failureDomain: 'b' },
      taints: [{ key: 'gpu', effect: 'NoSchedule', propagation: 'Always' }],
      metadata: {
        labels: { disk: 'ssd', 'node.cluster.x-k8s.io/atoll-pool': 'gpu' },
        annotations: { [`${AUTOSCALER}-min-size`]: '0', [`${AUTOSCALER}-max-size`]: '3' },
      },
    });
    await expect(atollctl('scale north 0 --pool gpu')).rejects.toThrow('is autoscaled');
  });

  test("keeps a pool's labels on its nodes, and takes only those away again", async () => {
    const labels = { 'node.cluster.x-k8s.io/atoll-pool': 'gpu', own: 'yes' };
    await kubectl(
      'create -f-',
      { apiVersion: 'v1', kind: 'Node', metadata: { name: 'a', labels } },
      'north',
    );
    const onNode = async () => (await platform.read('north', 'node/a')).metadata.labels;
    await expect.poll(onNode).toEqual({ ...labels, disk: 'ssd' });
    await apply({ workers: [main] });
    await expect.poll(onNode).toEqual(labels);
    await expect
      .poll(async () => (await engineCluster('north')).metadata.labels.cni)
      .toBeUndefined();
  });

  test("keeps a pool's class when the ClusterClass gains one of the pool's name, and takes machine pools", async () => {
    await addClass('growing', {
      workers: {
        machineDeployments: [WORKER, { ...WORKER, class: 'main' }],
        machinePools: [{ ...WORKER, class: 'managed' }],
      },
    });
    const managed = { name: 'managed', replicas: 0, failureDomain: 'a' };
    await expect(
      apply({ workers: [main, { ...managed, taints: [{ key: 'a', effect: 'NoExecute' }] }] }),
    ).rejects.toThrow('taints no machine pool');
    await apply({ workers: [main, managed] });
    await untilReady(admin, clusterKind, north);
    expect(await workers()).toMatchObject({
      machineDeployments: [{ name: 'main', class: 'default' }],
      machinePools: [{ name: 'managed', class: 'managed', failureDomains: ['a'] }],
    });
  });

  test('moves to another class, in another namespace too', async () => {
    await kubectl('create namespace classes');
    await addClass('shared', {}, 'classes');
    const [{ warnings }] = await apply({
      class: 'shared',
      classNamespace: 'classes',
      workers: [main],
    });
    expect(warnings).toEqual([expect.stringContaining('replaces the machines')]);
    await untilReady(admin, clusterKind, north);
    expect((await engineCluster('north')).spec.topology.classRef).toEqual({
      name: 'shared',
      namespace: 'classes',
    });
  });

  test("shows a stuck machine's own reason", async () => {
    const machine = {
      ...{ apiVersion: LAB.apiVersion, kind: 'Machine' },
      metadata: {
        namespace: 'default',
        name: 'old',
        labels: { 'cluster.x-k8s.io/cluster-name': 'north' },
      },
    };
    const message = 'Drain not completed yet:\n* Pod web/db-0: cannot evict pod';
    await kubectl('create -f-', machine);
    await kubectl('apply --server-side --subresource=status -f-', {
      ...machine,
      status: { conditions: [{ type: 'Deleting', status: 'True', message }] },
    });
    await atollctl('scale north 3 --control-plane');
    await expect
      .poll(() => atollctl('get cluster north'))
      .toContain('Machine old: Drain not completed yet: Pod web/db-0: cannot evict pod');
  });
});

describe('a cluster that is there already', () => {
  const pool = name => ({ name, class: 'default', replicas: 0, minReadySeconds: 7 });
  const spec = {
    clusterNetwork: {
      pods: { cidrBlocks: ['10.77.0.0/16'] },
      services: { cidrBlocks: ['10.177.0.0/16'] },
    },
    topology: {
      ...{ classRef: { name: 'lab', namespace: 'default' }, version: 'v1.34.3' },
      workers: { machineDeployments: [pool('md.0'), pool('spare')] },
      variables: [{ name: 'kubeProxy', value: 'nftables' }],
    },
  };
  const legacy = () => engineCluster('legacy', 'fleet');
  let document;

  beforeAll(async () => {
    await kubectl('create namespace fleet');
    const metadata = { namespace: 'fleet', name: 'legacy' };
    await kubectl('apply --server-side --field-manager=argocd-controller -f-', {
      apiVersion: LAB.apiVersion,
      kind: 'Cluster',
      metadata,
      spec,
    });
  });

  test('is listed for the platform team alone, and is not adopted with a change', async () => {
    expect(await atollctl('adopt')).toMatch(/^NAMESPACE.*\nfleet +legacy +can be adopted$/);
    await expect(platform.hub.atollctl('adopt', undefined, 'owner')).rejects.toThrow();
    document = parse(await atollctl('adopt legacy --dry-run'));
    const { provision } = document.spec;
    for (const [field, value] of [
      ['version', 'v1.33.4'],
      ['workers', provision.workers.slice(1)],
      ['workers', provision.workers.map(each => ({ ...each, failureDomain: 'b' }))],
      ['variables', { kubeProxy: 'iptables' }],
    ])
      await expect(
        admin.applyAll([workloadCluster('legacy', { ...provision, [field]: value })]),
      ).rejects.toThrow(`${field}: differs from the cluster`);
  });

  test('is adopted with its ranges, variables and settings as they were', async () => {
    const { uid } = (await legacy()).metadata;
    const [{ warnings }] = await admin.applyAll([document]);
    expect(warnings).toEqual([expect.stringContaining('argocd-controller has written')]);
    const { status } = await untilReady(admin, clusterKind, { name: 'legacy' });
    expect([status.allocated, status.network.serviceCidrs]).toEqual([undefined, ['10.177.0.0/16']]);
    expect(await legacy()).toMatchObject({ metadata: { uid }, spec });
    expect((await admin.applyAll([document]))[0].outcome).toBe('unchanged');
  });

  test('can then lose a pool, leave one to the autoscaler, and be deleted', async () => {
    const { adopt: _, ...provision } = document.spec.provision;
    const workers = [{ name: 'md.0', autoscale: { min: 0, max: 2 } }];
    await admin.applyAll([workloadCluster('legacy', { ...provision, workers })], {
      confirm: 'legacy',
    });
    await untilReady(admin, clusterKind, { name: 'legacy' });
    const { clusterNetwork, topology } = (await legacy()).spec;
    expect(topology.workers.machineDeployments).toEqual([
      { name: 'md.0', class: 'default', minReadySeconds: 7, metadata: expect.anything() },
    ]);
    expect([clusterNetwork, topology.variables]).toEqual([
      spec.clusterNetwork,
      spec.topology.variables,
    ]);
    await atollctl('delete cluster legacy --yes');
    expect(await legacy()).toBeUndefined();
  });
});
