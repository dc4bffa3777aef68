import { join } from 'node:path';
import { brokerTypes, RecordType, toRecord } from '@atoll/broker';
import { KubeClient } from '@atoll/kube';
import { execa } from 'execa';
import { LabCluster } from '../../lab';

const CHARTS = join(import.meta.dirname, '../../../packages/charts');

export async function installChart(cluster: LabCluster, chart: string, namespace: string) {
  const target = ['--namespace', namespace, '--create-namespace'];
  await execa('helm', ['upgrade', '--install', chart, join(CHARTS, chart), ...target], {
    env: { KUBECONFIG: cluster.kubeconfigPath },
  });
  await cluster.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);
}

/** Signs in as a ServiceAccount. */
export async function clientOf(cluster: LabCluster, namespace: string, account: string) {
  const token = await cluster.kubectl(['create', 'token', account, '--namespace', namespace]);
  return new KubeClient({ ...cluster.connection, token: token.trim() });
}

/** The real broker chart and one cluster set, with the test in the hub's place. */
export class TestBroker {
  readonly namespace = 'atoll-broker-test';
  readonly admin: KubeClient;

  static async install(cluster: LabCluster, exports = 'approval'): Promise<TestBroker> {
    const broker = new TestBroker(cluster);
    await installChart(cluster, 'atoll-broker', 'atoll-system');
    const { metadata } = await broker.admin.create({
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name: broker.namespace, labels: { 'atoll.dev/cluster-set': 'test' } },
    });
    await broker.write(brokerTypes.policy, 'policy', { exports, epoch: metadata.uid });
    return broker;
  }

  private constructor(private readonly cluster: LabCluster) {
    this.admin = new KubeClient(cluster.connection);
  }

  /** Gives a client with the member's own credentials. */
  async join(cluster: string, podCidr: string): Promise<KubeClient> {
    const { namespace } = this;
    const account = `member-${cluster}`;
    const create = (...args: string[]) =>
      this.cluster.kubectl(['-n', namespace, 'create', ...args]);
    await create('serviceaccount', account);
    const subject = `--serviceaccount=${namespace}:${account}`;
    await create('rolebinding', account, '--clusterrole=atoll-broker-member', subject);
    const spec = { cluster, podCidrs: [podCidr], serviceCidrs: [] };
    await this.write(brokerTypes.member, cluster, spec);
    return clientOf(this.cluster, namespace, account);
  }

  record<Spec>(type: RecordType<Spec>, name: string, spec: Spec) {
    return toRecord(type, { namespace: this.namespace, name }, spec);
  }

  write<Spec>(type: RecordType<Spec>, name: string, spec: Spec) {
    return this.admin.apply(this.record(type, name, spec), 'test');
  }

  async names(type: RecordType<unknown>): Promise<string[]> {
    const { items } = await this.admin.list(type, { namespace: this.namespace });
    return items.map(item => item.metadata.name);
  }
}
