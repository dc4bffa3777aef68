import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { waitFor } from '../../lab';
import { KAMAJI } from '../../lab/engines/engineCrds';
import { PEERS_IMAGE } from '../images/buildEngineImages';
import { PROVIDER_CRDS } from '../provider/LabProvider';
import { applyAll, documentsOf, installComponents } from './installComponents';
import { selfSigned } from './selfSigned';

export async function installClusterApi(cluster) {
  await applyAll(cluster, PROVIDER_CRDS);
  await installComponents(cluster, 'cluster-api.yaml', {
    programs: {
      'capi-system': 'capi-core',
      'capi-kubeadm-bootstrap-system': 'capi-bootstrap',
      'capi-kubeadm-control-plane-system': 'capi-control-plane',
    },
    variables: { CLUSTER_TOPOLOGY: 'true', EXP_MACHINE_TAINT_PROPAGATION: 'true' },
  });
  const text = await readFile(join(import.meta.dirname, '../provider/class.yaml'), 'utf8');
  await waitFor('the class', () => applyAll(cluster, documentsOf(text)));
}

const metadata = { namespace: 'kamaji-system', name: 'etcd' };
const ETCD = 'etcd.kamaji-system.svc';

async function etcdObjects() {
  const selector = { app: 'etcd' };
  const container = {
    ...{ name: 'etcd', image: PEERS_IMAGE },
    command: [
      ...['etcd', '--data-dir=/tmp/data', '--listen-client-urls=https://0.0.0.0:2379'],
      ...[`--advertise-client-urls=https://${ETCD}:2379`, '--trusted-ca-file=/tls/ca.crt'],
      ...['--cert-file=/tls/tls.crt', '--key-file=/tls/tls.key'],
    ],
    volumeMounts: [{ name: 'tls', mountPath: '/tls' }],
  };
  const volumes = [{ name: 'tls', secret: { secretName: 'etcd' } }];
  return [
    { kind: 'Namespace', metadata: { name: metadata.namespace } },
    { kind: 'Secret', metadata, stringData: await selfSigned([ETCD]) },
    { kind: 'Service', metadata, spec: { selector, ports: [{ port: 2379 }] } },
    {
      kind: 'Pod',
      metadata: { ...metadata, labels: selector },
      spec: { containers: [container], volumes },
    },
  ].map(each => ({ apiVersion: 'v1', ...each }));
}

export async function installKamaji(cluster) {
  const etcd = await etcdObjects();
  await waitFor("Kamaji's etcd", () => applyAll(cluster, etcd));
  await installComponents(cluster, 'kamaji.yaml', {
    programs: { 'kamaji-system': 'kamaji' },
    args: ['--disable-telemetry'],
  });
  const pair = {
    certificate: { secretReference: { ...metadata, keyPath: 'tls.crt' } },
    privateKey: { secretReference: { ...metadata, keyPath: 'tls.key' } },
  };
  const spec = {
    ...{ driver: 'etcd', endpoints: [`${ETCD}:2379`] },
    tlsConfig: { certificateAuthority: pair, clientCertificate: pair },
  };
  const dataStore = { apiVersion: KAMAJI, kind: 'DataStore', metadata: { name: 'default' }, spec };
  await waitFor('the DataStore', () => applyAll(cluster, [dataStore]));
}
