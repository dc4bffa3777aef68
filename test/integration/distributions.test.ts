import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { brokerTypes } from '@atoll/broker';
import { builtinTypes } from '@atoll/kube';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { leaveClusterSet } from '../../packages/agent/src/discovery/leaveClusterSet';
import { DNS_PLACES } from '../../packages/agent/src/discovery/wiring/DnsConfig';
import { zoneResolves } from '../../packages/agent/src/discovery/wiring/zoneResolves';
import { DnsAgent } from '../../packages/agent/src/dns/DnsAgent';
import { VerifyPods } from '../../packages/cli/src/mesh/VerifyPods';
import { freePort, ROOT, waitFor } from '../lab';
import { addStandInCrd } from './mesh/addStandInCrd';
import { clientOf, installChart, TestBroker } from './mesh/TestBroker';
import { TestMember } from './mesh/TestMember';
import { openApiOnlyLab } from './openApiOnlyLab';

const namespace = 'atoll-mesh';
const COREFILE = '.:53 {\n    kubernetes cluster.local\n}\n';
const PAUSE = 'atoll.dev/paused-until';
/** What GKE asks of pods with a critical priority. */
const GKE_ADMISSION = `
apiVersion: apiserver.config.k8s.io/v1
kind: AdmissionConfiguration
plugins:
  - name: ResourceQuota
    configuration:
      apiVersion: apiserver.config.k8s.io/v1
      kind: ResourceQuotaConfiguration
      limitedResources:
        - resource: pods
          matchScopes:
            - { scopeName: PriorityClass, operator: In, values: [system-node-critical, system-cluster-critical] }
`;
let dir, discard, cluster, broker, member, address;

beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), 'atoll-distributions-'));
  const admissionConfig = join(dir, 'admission.yaml');
  await writeFile(admissionConfig, GKE_ADMISSION);
  const opened = await openApiOnlyLab();
  discard = opened.discard;
  cluster = await opened.lab.addCluster({ name: 'east', admissionConfig });
  broker = await TestBroker.install(cluster);
  await installChart(cluster, 'atoll-mesh', namespace);
  const client = await broker.join('east', cluster.podCidr);
  member = await new TestMember(cluster, namespace).connect({
    namespace: broker.namespace,
    client,
  });
  address = (await member.admin.get(builtinTypes.service, member.named('atoll-dns'))).spec
    .clusterIP;
});
afterAll(async () => {
  await member?.stop();
  await discard?.();
  if (dir) await rm(dir, { recursive: true, force: true });
});

const helm = (args, input) =>
  execa('helm', args, { input, env: { KUBECONFIG: cluster.kubeconfigPath } });
const read = place => member.admin.get(DNS_PLACES[place].type, DNS_PLACES[place].name);
const objectAt = (place, metadata) => ({
  ...DNS_PLACES[place].type,
  metadata: { ...DNS_PLACES[place].name, ...metadata },
});
const write = (place, fields) => member.write({ ...objectAt(place), ...fields });
const remove = (...places) =>
  Promise.all(places.map(place => member.admin.delete(objectAt(place))));
const pause = (place, until = '2999-01-01T00:00:00Z') =>
  member.admin.mergePatch(objectAt(place), { metadata: { annotations: { [PAUSE]: until } } });
const report = async () =>
  (
    await broker.admin.get(brokerTypes.report, {
      namespace: broker.namespace,
      name: 'east.discovery',
    })
  )?.spec.dns;
const expectProblem = (text, options) =>
  expect.poll(report, options).toHaveProperty('problem', expect.stringContaining(text));

/** As when Atoll's DNS runs, and the cluster's does not forward to it. */
const onlyDirectly = async server => Boolean(server);

async function restart(options) {
  await member.stop();
  member.start(options);
}

async function leave() {
  await member.stop();
  await leaveClusterSet({
    ...member.context,
    local: await clientOf(cluster, namespace, 'atoll-leave'),
  });
}

/** Runs CoreDNS on a Corefile, with Atoll's DNS on loopback in place of its Service. */
async function serve(corefile, port) {
  const atollPort = await freePort();
  const local = await clientOf(cluster, namespace, 'atoll-dns');
  const atollDns = await DnsAgent.start({ ...member.context, local }, atollPort, '127.0.0.1');
  const path = join(dir, `Corefile.${port}`);
  const onLoopback = corefile
    .replace(address, `127.0.0.1:${atollPort}`)
    .replace(/^\S+ \{.*$/gm, '$&\n    bind 127.0.0.1');
  await writeFile(path, onLoopback);
  const coreDns = execa('coredns', ['-conf', path], { reject: false });
  let stopped;
  const stopAtollDns = () => (stopped ??= atollDns.stop());
  onTestFinished(async () => {
    coreDns.kill('SIGKILL');
    await Promise.all([coreDns, stopAtollDns()]);
  });
  const ask = server => zoneResolves(`127.0.0.1:${server ? atollPort : port}`);
  await waitFor('the zone', () => ask());
  return { ask, coreDns, stopAtollDns };
}

/** The pod that a workload would make. */
async function podOf(type, name, where = namespace) {
  const { metadata, spec } = (await member.admin.get(type, { namespace: where, name })).spec
    .template;
  return { ...builtinTypes.pod, metadata: { ...metadata, namespace: where, name }, spec };
}

/** No node runs it, so the wait for it ends at once. */
async function verifyPod() {
  const pods = new VerifyPods(0);
  await expect(
    pods.serve({ client: member.admin, cluster: 'east', image: 'agent' }),
  ).rejects.toThrow('is Pending');
  const { items } = await member.admin.list(builtinTypes.pod, { namespace });
  await pods.remove();
  return items.find(pod => pod.metadata.name.startsWith('atoll-verify'));
}

async function unprivilegedPods() {
  const chart = join(ROOT, 'packages/charts/atoll-connector');
  await helm(['upgrade', '--install', 'atoll-connector', chart, '--namespace=atoll-system']);
  return Promise.all([
    podOf(builtinTypes.deployment, 'atoll-connector', 'atoll-system'),
    verifyPod(),
    podOf(builtinTypes.deployment, 'atoll-discovery'),
    podOf(builtinTypes.deployment, 'atoll-dns'),
  ]);
}
const securityOf = pod => pod.spec.containers[0].securityContext;
const NODE_AGENTS = ['atoll-gateway', 'atoll-route-agent', 'atoll-tunnel-device'];

describe("under GKE's admission", () => {
  it("the node agents' pods are admitted, which they are not in another namespace", async () => {
    for (const name of NODE_AGENTS) {
      const pod = await podOf(builtinTypes.daemonSet, name);
      await waitFor(`${name} to be admitted`, () =>
        member.admin.tryApply(pod, 'test').then(() => true),
      );
      const elsewhere = {
        ...pod,
        metadata: { namespace: 'default', name },
        spec: { ...pod.spec, serviceAccountName: 'default', serviceAccount: 'default' },
      };
      await expect(member.admin.tryApply(elsewhere, 'test')).rejects.toThrow(
        'insufficient quota to match these scopes',
      );
    }
  });

  it('a pod needs no requests, and the other pods have a fixed user', async () => {
    const pods = await unprivilegedPods();
    expect(pods[1].spec.containers[0].resources).toEqual({});
    for (const pod of pods)
      expect(securityOf(pod)).toMatchObject({ runAsNonRoot: true, runAsUser: 65532 });
  });
});

describe('the report', () => {
  async function serveWiredCorefile() {
    const port = await freePort();
    await write('coredns', { data: { Corefile: `.:${port} {\n    whoami\n}\n` } });
    await restart();
    const corefile = await waitFor('the block', async () => {
      const { Corefile } = (await read('coredns')).data;
      return Corefile.includes(address) && Corefile;
    });
    return serve(corefile, port);
  }

  it('bears lost queries, and then names atoll-dns when that is dead', async () => {
    const { ask, stopAtollDns } = await serveWiredCorefile();
    const seen = [];
    await restart({
      zoneResolves: async server => {
        seen.push((await report())?.problem);
        return ![1, 2, 4].includes(seen.length) && ask(server);
      },
    });
    await waitFor('five queries', () => seen.length >= 5);
    expect(seen.filter(Boolean)).toEqual([]);
    await stopAtollDns();
    await expectProblem('No atoll-dns pod is ready');
  });

  it("names the cluster's DNS when that hangs", async () => {
    const { ask, coreDns } = await serveWiredCorefile();
    await expect.poll(report).toEqual({ wiring: 'corefile' });
    let answers = 0;
    await restart({ zoneResolves: async server => (await ask(server)) && ++answers > 0 });
    await waitFor('an answer', () => answers);
    coreDns.kill('SIGSTOP');
    await expectProblem("The cluster's DNS has stopped answering");
  });
});

it("asks no other cluster for RKE2's or OpenShift's kind", async () => {
  const asked = new Set();
  const { local } = member.context;
  const list = local.list.bind(local);
  local.list = (type, selection) => asked.add(type.kind) && list(type, selection);
  onTestFinished(() => delete local.list);
  await restart();
  await expect.poll(report).toEqual({ wiring: 'corefile' });
  expect(asked).toContain('ConfigMap');
  expect([...asked].filter(kind => /^(DNS|HelmChart)/.test(kind))).toEqual([]);
});

it("puts back what EKS's add-on overwrites, even while a query is out", async () => {
  const query = Promise.withResolvers();
  await restart({ zoneResolves: server => query.promise.then(() => Boolean(server)) });
  onTestFinished(query.resolve);
  const labels = { 'eks.amazonaws.com/component': 'coredns' };
  for (const Corefile of [COREFILE, `# updated\n${COREFILE}`]) {
    await member.admin.apply({ ...objectAt('coredns', { labels }), data: { Corefile } }, 'eks');
    await expect
      .poll(async () => (await read('coredns')).data.Corefile)
      .toContain(`${Corefile}\n# BEGIN atoll`);
  }
  query.resolve();
  await expectProblem("the add-on's configuration values");
});

it('makes the ConfigMap that NodeLocal DNSCache reads, also while the Corefile is paused', async () => {
  await restart({ zoneResolves: onlyDirectly });
  await pause('coredns');
  await write('coredns', { data: { Corefile: COREFILE } });
  await write('nodeLocalDns', { data: { Corefile: '.:53 {\n    bind 169.254.20.10\n}\n' } });
  await expect
    .poll(() => read('kubeDns'))
    .toHaveProperty('data', { stubDomains: `{"clusterset.local":["${address}"]}` });
  await expect.poll(report).toEqual({
    wiring: 'corefile and kube-dns',
    problem: expect.stringContaining('coredns is paused'),
  });
  await leave();
  expect((await read('kubeDns')).data).toBeUndefined();
  await remove('coredns', 'kubeDns', 'nodeLocalDns');
});

describe('on RKE2', () => {
  const USERS_VALUES = '# For the sale\nreplicaCount: 5\n';
  const values = async () => (await read('rke2Values'))?.spec?.valuesContent;
  let port;

  /** What RKE2's Helm controller does. */
  async function upgradeChart(valuesContent = '') {
    const chart = join(import.meta.dirname, 'mesh/rke2-coredns');
    const { stdout } = await helm(
      ['template', chart, '--values=-', `--set=port=${port}`],
      valuesContent,
    );
    return (await member.write(parse(stdout))).data.Corefile;
  }

  it('stays ready, and says so, while the kind is missing', async () => {
    port = await freePort();
    await upgradeChart();
    await restart({ zoneResolves: onlyDirectly });
    await expectProblem('Cannot watch HelmChartConfig');
    await member.untilReady();
  });

  it('makes a HelmChartConfig from which CoreDNS serves the zone', async () => {
    await addStandInCrd(cluster, DNS_PLACES.rke2Chart.type, 'helmcharts', 'Namespaced');
    await write('rke2Chart', { spec: { failurePolicy: 'retry' } });
    await restart({ zoneResolves: onlyDirectly });
    await addStandInCrd(cluster, DNS_PLACES.rke2Values.type, 'helmchartconfigs', 'Namespaced', {
      failurePolicy: { type: 'string', default: 'reinstall' },
    });
    await serve(await upgradeChart(await waitFor('the values', values)), port);
    await expect.poll(report).toHaveProperty('wiring', 'rke2');
    expect((await read('rke2Values')).spec.failurePolicy).toBe('retry');
  });

  it("joins a user's values once they are not paused, and gives them back on leaving", async () => {
    await pause('rke2Values');
    await write('rke2Values', { spec: { valuesContent: USERS_VALUES } });
    await expectProblem('rke2-coredns is paused');
    expect(await values()).toBe(USERS_VALUES);
    await pause('rke2Values', null);
    await expect.poll(values).toContain(`${USERS_VALUES}extraConfig:`);
    await leave();
    expect(await values()).toBe(USERS_VALUES);
    await remove('rke2Coredns', 'rke2Values');
  });
});

describe('on OpenShift', () => {
  const corp = {
    name: 'corp',
    zones: ['corp.test'],
    forwardPlugin: { upstreams: ['192.0.2.1'], policy: 'Sequential' },
  };
  const servers = async () => (await read('openShift')).spec.servers;

  beforeAll(async () => {
    const open = properties => ({
      type: 'object',
      'x-kubernetes-preserve-unknown-fields': true,
      properties,
    });
    const items = open({ forwardPlugin: open({ policy: { type: 'string', default: 'Random' } }) });
    const constraints = {
      apiVersion: 'security.openshift.io/v1',
      kind: 'SecurityContextConstraints',
    };
    await Promise.all([
      addStandInCrd(cluster, DNS_PLACES.openShift.type, 'dnses', 'Cluster', {
        servers: { type: 'array', items },
      }),
      addStandInCrd(cluster, constraints, 'securitycontextconstraints', 'Cluster'),
    ]);
    await installChart(cluster, 'atoll-mesh', namespace);
  });

  it('only the node agents may use the host, and the other pods name no user', async () => {
    const mayUseHost = async account => {
      const { status } = await member.admin.create({
        apiVersion: 'authorization.k8s.io/v1',
        kind: 'SubjectAccessReview',
        metadata: {},
        spec: {
          user: `system:serviceaccount:${namespace}:${account}`,
          resourceAttributes: {
            namespace,
            verb: 'use',
            group: 'security.openshift.io',
            resource: 'securitycontextconstraints',
            name: 'privileged',
          },
        },
      });
      return status.allowed;
    };
    for (const name of NODE_AGENTS) {
      const pod = await podOf(builtinTypes.daemonSet, name);
      expect(await mayUseHost(pod.spec.serviceAccountName)).toBe(true);
      expect(securityOf(pod).seLinuxOptions).toEqual({ type: 'spc_t' });
    }
    for (const account of ['default', 'atoll-discovery', 'atoll-dns', 'atoll-leave']) {
      expect(await mayUseHost(account)).toBe(false);
    }

    const pods = await unprivilegedPods();
    for (const pod of pods) {
      expect(securityOf(pod).runAsNonRoot).toBe(true);
      expect(securityOf(pod).runAsUser).toBeUndefined();
    }
    for (const { metadata } of pods.slice(0, 2)) {
      expect(metadata.annotations).toHaveProperty(['openshift.io/required-scc'], 'restricted-v2');
    }
  });

  it('keeps a server beside the others, and on leaving takes it out unless it is paused', async () => {
    await restart();
    await write('openShift', { spec: { servers: [corp] } });
    await member.in('openshift-dns').createNamespace();
    await member.in('openshift-dns').serve('dns-default');
    const ours = {
      name: 'atoll-mesh',
      zones: ['clusterset.local'],
      forwardPlugin: { upstreams: [address], policy: 'Random' },
    };
    await expect.poll(servers).toEqual([corp, ours]);
    await write('openShift', { spec: { servers: [corp] } });
    await expect.poll(servers).toEqual([corp, ours]);

    await pause('openShift');
    await leave();
    expect(await servers()).toEqual([corp, ours]);
    await pause('openShift', null);
    await leave();
    expect(await servers()).toEqual([corp]);
  });
});

it("uninstalls under GKE's admission, and takes its quota along", async () => {
  const uninstalling = helm(['uninstall', 'atoll-mesh', `--namespace=${namespace}`]);
  // No kubelet runs here, so the test ends the pod of the hook.
  const labelSelector = 'app.kubernetes.io/component=leave';
  const pod = await waitFor(
    "the hook's pod",
    async () => (await member.admin.list(builtinTypes.pod, { namespace, labelSelector })).items[0],
  );
  const succeed = [
    '--subresource=status',
    '--type=merge',
    '--patch={"status":{"phase":"Succeeded"}}',
  ];
  await cluster.kubectl([
    'patch',
    'pod',
    pod.metadata.name,
    `--namespace=${namespace}`,
    ...succeed,
  ]);
  await uninstalling;
  expect((await member.admin.list(builtinTypes.resourceQuota, { namespace })).items).toEqual([]);
});
