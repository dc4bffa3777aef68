import { X509Certificate } from 'node:crypto';
import { KubeConnection } from '@atoll/kube';

/** When the last certificate of a PEM bundle ends. */
export function certificateExpiry(pem = ''): Date | undefined {
  const blocks = pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  const ends = blocks.map(block => new X509Certificate(block).validToDate.getTime());
  return ends.length ? new Date(Math.max(...ends)) : undefined;
}

function tokenExpiry(token = ''): Date | undefined {
  const claims = Buffer.from(token.split('.')[1] ?? '', 'base64url').toString();
  const seconds = /"exp":\s*(\d{1,11})\b/.exec(claims)?.[1];
  return seconds ? new Date(Number(seconds) * 1000) : undefined;
}

/** Nothing for a credential that does not say. */
export function credentialExpiry({ token, clientCertificate }: KubeConnection): Date | undefined {
  return clientCertificate
    ? new X509Certificate(clientCertificate).validToDate
    : tokenExpiry(token);
}
