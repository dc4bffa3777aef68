import { KubeObject, messageOf } from '@atoll/kube';
import { mapValues } from 'lodash';
import { SecretStore } from '../credentials/SecretStore';
import { redact, referencesIn, revealSecrets } from '../values/secretValues';
import { Problem } from './ObjectDelivery';

type Secret = KubeObject & Partial<Record<'data' | 'stringData', Record<string, string>>>;

/** Runs `work` on a Secret with its references filled in, and as the cluster stores it. */
export async function withSecretData(
  store: SecretStore,
  manifest: KubeObject,
  work: (manifest: KubeObject) => Promise<Problem | undefined>,
): Promise<Problem | undefined> {
  if (manifest.kind !== 'Secret') return work(manifest);
  const { data = {}, stringData = {}, ...rest } = manifest as Secret;
  const references = [...referencesIn({ data, stringData }).values()];
  if (!references.length) return work(manifest);
  const secrets = await store.read(references);
  if (references.some(each => !secrets.has(each)))
    return { error: `No key in atoll.encryptionKeys opens Secret ${manifest.metadata.name}` };

  const typed = revealSecrets(stringData, secrets) as Record<string, string>;
  const encoded = mapValues(typed, text => Buffer.from(text).toString('base64'));
  const filled = { ...rest, data: { ...revealSecrets(data, secrets), ...encoded } };
  return work(filled).catch((error: unknown) => {
    throw Object.assign(error as Error, { message: redact(messageOf(error), secrets) });
  });
}
