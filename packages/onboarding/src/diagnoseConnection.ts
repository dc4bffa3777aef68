import { isKubeError, LinkLocalError, messageOf } from '@atoll/kube';

export interface Diagnosis {
  reason: 'Unreachable' | 'BadCertificate' | 'Unauthorized';
  message: string;
  remedy: string;
}

const causesOf = (error: unknown): Error[] =>
  error instanceof Error ? [error, ...causesOf(error.cause)] : [];

/** Tells apart the ways in which talking to a cluster fails. */
export function diagnoseConnection(error: unknown): Diagnosis {
  const causes = causesOf(error);
  // Node's advice about its own trust store does not apply.
  const message = messageOf(error).replace(/; if the root CA .*/, '');
  if (isKubeError(error, 401)) {
    return {
      reason: 'Unauthorized',
      message: 'The cluster does not accept the credential',
      remedy: 'Import it with a valid one',
    };
  }
  if (isKubeError(error, 403)) {
    return { reason: 'Unauthorized', message, remedy: 'Import it as a cluster-admin' };
  }
  if (
    causes.some(each =>
      /CERT|UNABLE_TO_VERIFY|^ERR_(TLS|SSL)_/.test(String(Reflect.get(each, 'code'))),
    )
  ) {
    const remedy =
      "Import it with the cluster's present certificate authority, at an address that its certificate names";
    return { reason: 'BadCertificate', message, remedy };
  }

  const unreachable = (what: string, remedy: string): Diagnosis => ({
    reason: 'Unreachable',
    message: what,
    remedy,
  });
  const ownAddress = "Give the API server's own address";
  if (isKubeError(error, 301, 302, 303, 307, 308)) {
    return unreachable(
      'The address answers with a redirect, which Atoll does not follow',
      ownAddress,
    );
  }
  if (isKubeError(error, 404) || error instanceof SyntaxError) {
    return unreachable('What answers there is not a Kubernetes API server', ownAddress);
  }
  if (causes.some(each => each instanceof LinkLocalError)) return unreachable(message, ownAddress);
  return unreachable(
    message,
    'Check that it runs and that the hub can dial it. A cluster behind NAT is registered instead',
  );
}
