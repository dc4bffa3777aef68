import { X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import { KubeConnection, messageOf } from '@atoll/kube';
import { Preflight } from './Preflight';

/** Whether the connection is whole and well-formed. `staysWithCaller` excuses a missing sign-in. */
export function checkCredential(
  connection: KubeConnection,
  staysWithCaller: boolean,
  preflight: Preflight,
): void {
  const { server, ca, token, clientCertificate, clientKey } = connection;
  const url = new URL(server);
  if (url.username || url.password || url.search) {
    preflight.abort('credential', 'The address holds a user or a query', 'Give the address alone');
  }
  try {
    if (ca) new X509Certificate(ca);
    createSecureContext({ cert: clientCertificate, key: clientKey });
  } catch (error) {
    preflight.abort(
      'credential',
      `A certificate or key cannot be used (${messageOf(error)})`,
      'Give each as PEM text, beginning with -----BEGIN',
    );
  }
  if (staysWithCaller) preflight.pass('credential', 'Your login stays on your machine');
  else if (clientCertificate && clientKey)
    preflight.pass('credential', 'A self-contained client certificate');
  else if (token && !clientCertificate) preflight.pass('credential', 'A self-contained token');
  else
    preflight.abort(
      'credential',
      'There is nothing to sign in with',
      'Give a token, or a client certificate with its key',
    );
}
