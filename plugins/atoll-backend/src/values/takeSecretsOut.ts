import { newReference, SecretStore } from '../credentials/SecretStore';
import { HasValues, hideSecrets, referencesIn, Values } from './secretValues';

/** Puts a reference in place of each secret value, and returns what those stand for. */
export async function takeSecretsOut<Spec extends HasValues>(
  store: SecretStore,
  given: Spec,
  { previous, secretPaths = [] }: { previous: Values; secretPaths?: string[][] },
) {
  const known = referencesIn(previous);
  const stored = await store.read([...known.values()]);
  const secrets = new Map<string, string>();
  const spec = hideSecrets(given, secretPaths, (json, path) => {
    // The same value keeps its reference, so applying a file twice changes nothing.
    const before = known.get(JSON.stringify(path));
    const reference = before && stored.get(before) === json ? before : newReference();
    secrets.set(reference, json);
    return reference;
  });
  return { spec, secrets };
}
