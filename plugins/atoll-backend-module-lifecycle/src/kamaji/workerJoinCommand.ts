import { createHash, randomInt, X509Certificate } from 'node:crypto';
import { compareMinors } from '@atoll/backstage-plugin-atoll-common';
import { builtinTypes, KubeClient } from '@atoll/kube';

const LIFETIME_MS = 3_600_000;

const randomText = (length: number) =>
  Array.from({ length }, () => randomInt(36).toString(36)).join('');

/** Makes a bootstrap token. The command passes it on standard input, so no process list shows it. */
export async function workerJoinCommand(client: KubeClient, version: string) {
  const [id, secret] = [randomText(6), randomText(16)];
  const expiresAt = new Date(Date.now() + LIFETIME_MS).toISOString().replace(/\.\d+/, '');
  const { server, ca = '' } = client.connection;
  const key = new X509Certificate(ca).publicKey.export({ type: 'spki', format: 'der' });
  await client.create({
    ...builtinTypes.secret,
    metadata: { namespace: 'kube-system', name: `bootstrap-token-${id}` },
    type: 'bootstrap.kubernetes.io/token',
    stringData: {
      description: 'For a join command from Atoll',
      'token-id': id,
      'token-secret': secret,
      expiration: expiresAt,
      'usage-bootstrap-authentication': 'true',
      'usage-bootstrap-signing': 'true',
      'auth-extra-groups': 'system:bootstrappers:kubeadm:default-node-token',
    },
  });

  const { hostname, port } = new URL(server);
  const bootstrapToken = {
    apiServerEndpoint: `${hostname}:${port || 443}`,
    token: `${id}.${secret}`,
    caCertHashes: [`sha256:${createHash('sha256').update(key).digest('hex')}`],
  };
  const apiVersion = `kubeadm.k8s.io/${compareMinors(version, '1.31') < 0 ? 'v1beta3' : 'v1beta4'}`;
  const config = JSON.stringify({
    apiVersion,
    kind: 'JoinConfiguration',
    discovery: { bootstrapToken },
  });
  return { command: `kubeadm join --config /dev/stdin <<'CONFIG'\n${config}\nCONFIG`, expiresAt };
}
