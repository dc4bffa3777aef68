import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { builtinTypes, KubeClient } from '@atoll/kube';
import knex from 'knex';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Lab, LabCluster, startPostgres, waitFor } from '../lab';

let dir: string;
beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), 'atoll lab '));
});
afterAll(() => rm(dir, { recursive: true, force: true }));

describe('an API-only lab', () => {
  let lab: Lab;
  let cluster: LabCluster;
  const open = () => Lab.open({ dir: join(dir, 'lab'), mode: 'api-only' });
  const kubectl = (line: string) => cluster.kubectl(line.split(' '));

  beforeAll(async () => {
    lab = await open();
    cluster = await lab.addCluster({ name: 'one', podCidr: '10.7.0.0/16' });
  });
  afterAll(() => lab.close());

  it('publishes its pod range as kubeadm does', async () => {
    const kube = new KubeClient(cluster.connection);
    onTestFinished(() => kube.close());
    const name = { namespace: 'kube-system', name: 'kube-proxy' };
    const configMap = await kube.get(builtinTypes.configMap, name);
    expect(configMap?.data?.['config.conf']).toContain('clusterCIDR: 10.7.0.0/16');
  });

  it('gives users only what their roles allow', async () => {
    await kubectl('create rolebinding team --clusterrole=edit --group=group:default/team-shop');
    await waitFor('the role', () => cluster.kubectl(['get', 'pods', '-o=json'], { user: 'owner' }));
    await expect(cluster.kubectl(['get', 'pods'], { user: 'outsider' })).rejects.toThrow(
      'User "user:default/outsider" cannot list',
    );
  });

  it('runs the controllers', async () => {
    await kubectl('create namespace brief');
    await kubectl('-n brief create quota limit --hard=pods=3');
    await waitFor('quota', () => kubectl('-n brief get quota limit -o=jsonpath={.status.used}'));
    await waitFor('a token', () => kubectl('-n brief create token default'));
    await kubectl('delete namespace brief');
    expect(await kubectl('get namespaces')).not.toContain('brief');
  });

  it('stops and starts the API server', async () => {
    await cluster.stopApi();
    await expect(kubectl('get --raw=/readyz')).rejects.toThrow('refused');
    await cluster.startApi();
    expect(await kubectl('get --raw=/readyz')).toBe('ok');
  });

  it('refuses what it cannot do', async () => {
    await expect(open()).rejects.toThrow('already running');
    await expect(lab.addCluster({ name: '../up' })).rejects.toThrow('Invalid cluster');
    await expect(lab.addCluster({ name: 'one', podCidr: '10.8.0.0/16' })).rejects.toThrow('exists');
    await expect(cluster.partition()).rejects.toThrow('needs root');
    expect(() => lab.cluster('two')).toThrow('Its clusters: one');
  });

  it('comes back with the same address, credentials and data', async () => {
    await kubectl('create configmap kept');
    const { connection } = cluster;
    await lab.close();
    lab = await open();
    cluster = lab.cluster('one');
    expect(cluster.connection).toEqual(connection);
    expect(await kubectl('get configmap kept -o=name')).toBe('configmap/kept');
  });
});

it('starts PostgreSQL', async () => {
  const { stop, ...connection } = await startPostgres(join(dir, 'postgres'));
  const database = knex({ client: 'pg', connection });
  try {
    expect(await database.select(database.raw('6 * 7 as answer'))).toEqual([{ answer: 42 }]);
  } finally {
    await database.destroy();
    await stop();
  }
});
