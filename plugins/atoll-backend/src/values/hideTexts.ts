import { InputError } from '@backstage/errors';
import { SecretStore } from '../credentials/SecretStore';
import { takeSecretsOut } from './takeSecretsOut';

type Texts = Record<string, string>;

/** Puts a reference in place of each text, and refuses one that stands for nothing. */
export async function hideTexts(store: SecretStore, texts: Texts, previous: Texts) {
  const given = { values: {}, secretValues: texts };
  const { spec, secrets } = await takeSecretsOut(store, given, { previous });
  const copied = Object.entries(spec.secretValues).filter(
    ([key, reference]) => !secrets.has(reference) && previous[key] !== reference,
  );
  const stored = await store.read(copied.map(([, reference]) => reference));
  const [lost] = copied.find(([, reference]) => !stored.has(reference)) ?? [];
  if (lost)
    throw new InputError(
      `${lost} refers to a secret value that this hub does not have. Give the value itself`,
    );
  return { references: spec.secretValues, secrets };
}
