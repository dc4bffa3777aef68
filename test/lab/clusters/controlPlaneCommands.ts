import { join } from 'node:path';
import { ClusterContext } from './ClusterContext';
import { kubernetesProgram } from './kubernetesVersions';

export interface EtcdPorts {
  client: number;
  peer: number;
}

export const auditLogPath = ({ dir }: ClusterContext) => join(dir, 'logs', 'audit.log');

export function controlPlaneCommands(context: ClusterContext, ports: EtcdPorts) {
  const { plan, credentials, apiAddress } = context;
  const etcdUrl = `http://127.0.0.1:${ports.client}`;
  const controller = [
    `--kubeconfig=${context.systemKubeconfigPath}`,
    '--leader-elect=false',
    '--secure-port=0',
  ];
  return {
    etcd: [
      'etcd',
      `--data-dir=${join(context.dir, 'etcd')}`,
      `--listen-client-urls=${etcdUrl}`,
      `--advertise-client-urls=${etcdUrl}`,
      `--listen-peer-urls=http://127.0.0.1:${ports.peer}`,
    ],
    'kube-apiserver': [
      kubernetesProgram('kube-apiserver', plan.version),
      `--etcd-servers=${etcdUrl}`,
      `--bind-address=${apiAddress}`,
      `--advertise-address=${apiAddress}`,
      `--secure-port=${plan.apiPort}`,
      // A loopback address is not allowed as an endpoint of the `kubernetes` Service.
      `--endpoint-reconciler-type=${context.network ? 'lease' : 'none'}`,
      `--service-cluster-ip-range=${plan.serviceCidr}`,
      `--tls-cert-file=${credentials.path('server.crt')}`,
      `--tls-private-key-file=${credentials.path('server.key')}`,
      `--client-ca-file=${credentials.path('ca.crt')}`,
      `--token-auth-file=${credentials.path('tokens.csv')}`,
      '--enable-bootstrap-token-auth',
      '--authorization-mode=RBAC',
      '--allow-privileged',
      `--audit-policy-file=${join(import.meta.dirname, 'auditPolicy.yaml')}`,
      `--audit-log-path=${auditLogPath(context)}`,
      ...(plan.admissionConfig ? [`--admission-control-config-file=${plan.admissionConfig}`] : []),
      '--service-account-issuer=https://kubernetes.default.svc.cluster.local',
      `--service-account-key-file=${credentials.path('signing.key')}`,
      `--service-account-signing-key-file=${credentials.path('signing.key')}`,
      `--kubelet-client-certificate=${credentials.path('server.crt')}`,
      `--kubelet-client-key=${credentials.path('server.key')}`,
      '--kubelet-preferred-address-types=InternalIP',
    ],
    'kube-controller-manager': [
      kubernetesProgram('kube-controller-manager', plan.version),
      ...controller,
      `--root-ca-file=${credentials.path('ca.crt')}`,
      `--service-account-private-key-file=${credentials.path('signing.key')}`,
      // The default is under /usr, and would be created.
      `--flex-volume-plugin-dir=${join(context.dir, 'volume-plugins')}`,
      '--kube-api-qps=200',
      '--kube-api-burst=300',
    ],
    'kube-scheduler': [kubernetesProgram('kube-scheduler', plan.version), ...controller],
  };
}
