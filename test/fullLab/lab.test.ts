import { once } from 'node:events';
import { globSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { networkInterfaces, tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Lab, LabCluster, labMode, TOOLBOX_IMAGE, waitFor } from '../lab';

const HOST_WIDE_SETTINGS = ['vm/overcommit_memory', 'kernel/panic', 'net/ipv4/ip_forward'];
const HOLD_LAB = `const { Lab } = await import(process.argv[1]);
await Lab.open({ dir: process.argv[2] });
console.log('open');`;

describe.runIf(labMode() === 'full')('the full lab', () => {
  const settingsBefore = hostWideSettings();
  let dir: string;
  let lab: Lab;
  let cluster: LabCluster;
  const kubectl = (line: string) => cluster.kubectl(line.split(' '));
  const callService = () => kubectl('exec client -- curl -sS --max-time 2 web/hostname');

  beforeAll(async () => {
    dir = await mkdtemp(join(tmpdir(), 'atoll lab '));
    lab = await Lab.open({ dir });
    cluster = await lab.addCluster({ name: 'one', nodes: [{ name: 'a' }, { name: 'b' }] });
  }, 600_000);

  afterAll(async () => {
    await lab.close();
    await rm(dir, { recursive: true });
  });

  it('lets a pod call a Service on another node by name', async () => {
    const pod = (name: string, nodeName: string) =>
      `run ${name} --image=${TOOLBOX_IMAGE} --overrides=${JSON.stringify({ spec: { nodeName } })}`;
    await kubectl(pod('client', 'a'));
    await kubectl(`${pod('web', 'b')} --port=80 --expose -- busybox httpd -f -v -h /etc`);
    expect(await waitFor('an answer', callService)).toBe('web');
    expect(await kubectl('logs web')).toContain('response:200');
  });

  it('cuts a partitioned cluster off from the host, and leaves it whole', async () => {
    const fromHost = () =>
      execa('kubectl', ['--kubeconfig', cluster.kubeconfigPath, 'version', '--request-timeout=1s']);
    await cluster.partition();
    await expect(fromHost()).rejects.toThrow();
    expect(await callService()).toBe('web');
    await cluster.heal();
    await waitFor('the API server', fromHost);
  });

  it('brings pods back after a power cut', async () => {
    await cluster.stopNode('b');
    await expect(callService()).rejects.toThrow();
    await cluster.startNode('b');
    expect(await waitFor('an answer', callService)).toBe('web');
  });

  it('leaves nothing behind when closed', async () => {
    const traces = tracesOf(dir, lab.hostAddress);
    expect(Object.values(traces()).filter(found => found.length === 0)).toEqual([]);
    await lab.close();
    expect(Object.values(traces()).flat()).toEqual([]);
    expect(hostWideSettings()).toEqual(settingsBefore);
  });

  it('cleans up after a crash, and keeps an edited Corefile', async () => {
    const library = join(import.meta.dirname, '../lab/index.ts');
    const holder = execa('node', ['--import=tsx', '--eval', HOLD_LAB, library, dir], {
      reject: false,
    });
    onTestFinished(() => void holder.kill('SIGKILL'));
    await Promise.race([once(holder.stdout, 'data'), holder]);
    const corefile = '-n kube-system get configmap coredns -o=jsonpath={.data.Corefile}';
    const fromHost = (...args: string[]) =>
      execa('kubectl', ['--kubeconfig', cluster.kubeconfigPath, ...args]);
    const edited = `# Edited\n${(await fromHost(...corefile.split(' '))).stdout}`;
    const patch = JSON.stringify({ data: { Corefile: edited } });
    await fromHost('-n', 'kube-system', 'patch', 'configmap', 'coredns', '--patch', patch);
    const traces = tracesOf(dir, lab.hostAddress);
    holder.kill('SIGKILL');
    await holder;

    lab = await Lab.open({ dir });
    cluster = lab.cluster('one');
    expect(await waitFor('an answer', callService)).toBe('web');
    expect(await kubectl(corefile)).toBe(edited);
    await lab.close();
    expect(Object.values(traces()).flat()).toEqual([]);
  });
});

function hostWideSettings(): string[] {
  return HOST_WIDE_SETTINGS.map(name => readFileSync(`/proc/sys/${name}`, 'utf8'));
}

/** Notes what a running lab has on the host, and gives a function that lists what is left of it. */
function tracesOf(dir: string, hostAddress: string) {
  const recorded = readdirSync(join(dir, 'processes'));
  const labNamespaces = new Set(recorded.flatMap(namespacesOf));
  for (const own of namespacesOf('self')) labNamespaces.delete(own);
  const containers = globSync('clusters/*/nodes/*/disk/containerd/*.v2.task/k8s.io/*', {
    cwd: dir,
  });
  return () => ({
    processes: readdirSync('/proc').filter(pid =>
      namespacesOf(pid).some(namespace => labNamespaces.has(namespace)),
    ),
    links: Object.values(networkInterfaces())
      .flat()
      .filter(link => link?.address === hostAddress),
    cgroups: containers.flatMap(path =>
      globSync(`/sys/fs/cgroup/{,*/}k8s.io/${path.split('/').at(-1)}`),
    ),
  });
}

function namespacesOf(pid: string): string[] {
  try {
    return ['net', 'mnt', 'pid'].map(kind => readlinkSync(`/proc/${pid}/ns/${kind}`));
  } catch {
    return [];
  }
}
