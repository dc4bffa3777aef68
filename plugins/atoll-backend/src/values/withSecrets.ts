import { InvalidResourceError } from '@atoll/backstage-plugin-atoll-common';
import { messageOf } from '@atoll/kube';
import { SecretStore } from '../credentials/SecretStore';
import { redact, referencesIn, revealSecrets, Values } from './secretValues';

/** Runs `work` with the secret values in place, and keeps them out of its errors. */
export async function withSecrets<T>(
  store: SecretStore,
  values: Values,
  work: (revealed: Values) => Promise<T>,
  unsaved: ReadonlyMap<string, string> = new Map(),
): Promise<T> {
  const secrets = new Map([...(await store.read([...referencesIn(values).values()])), ...unsaved]);
  return work(revealSecrets(values, secrets)).catch((error: unknown) => {
    if (!secrets.size) throw error;
    if (!(error instanceof InvalidResourceError))
      throw new Error(redact(messageOf(error), secrets));
    throw new InvalidResourceError(
      ...error.problems.map(({ field, message }) => ({ field, message: redact(message, secrets) })),
    );
  });
}

export const withoutSecrets = async (store: SecretStore, values: Values, text: string) =>
  redact(text, await store.read([...referencesIn(values).values()]));
