import { createPublicKey, generateKeyPairSync } from 'node:crypto';
import { KeyKind } from '../GatewayKey';

const CURVE = 'prime256v1';

export const IPSEC_KEY: KeyKind = {
  fileName: 'ipsec.key',
  revisionFileName: 'ipsec-key-revision.json',
  async generate() {
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: CURVE });
    return privateKey.export({ type: 'sec1', format: 'pem' }).toString();
  },
  publicKeyOf: async privateKey =>
    createPublicKey(privateKey).export({ type: 'spki', format: 'der' }).toString('base64'),
};

/** Nothing if it is no such key. strongSwan would fail on it, and so on every other member's too. */
export function toPem(published: string): string | undefined {
  try {
    const key = createPublicKey({
      key: published,
      encoding: 'base64',
      format: 'der',
      type: 'spki',
    });
    if (key.asymmetricKeyDetails?.namedCurve !== CURVE) return undefined;
    return key.export({ type: 'spki', format: 'pem' }).toString();
  } catch {
    return undefined;
  }
}
