import { notReady, Readiness } from '@atoll/backstage-plugin-atoll-node';
import { isKubeError, messageOf } from '@atoll/kube';

function codesOf(error: unknown): string[] {
  if (!(error instanceof Error)) return [];
  return [String(Reflect.get(error, 'code')), ...codesOf(error.cause)];
}

/** Tells apart the ways in which talking to a cluster fails. */
export function diagnoseConnection(error: unknown): Readiness {
  const message = messageOf(error);
  if (isKubeError(error, 401)) {
    return notReady(
      'Unauthorized',
      'The cluster does not accept the credential. Import it with a valid one',
    );
  }
  if (isKubeError(error, 403)) {
    return notReady('Unauthorized', `The credential needs cluster-admin rights: ${message}`);
  }
  if (codesOf(error).some(code => /CERT|UNABLE_TO_VERIFY/.test(code))) {
    return notReady('BadCertificate', `${message}. Check the cluster's certificate authority`);
  }
  return notReady('Unreachable', message);
}
