import { WantedObject } from '@atoll/backstage-plugin-atoll-node';
import { KubeObject } from '@atoll/kube';

/** `null` for a label that it did not have. */
export type DisplacedLabels = Record<string, string | null>;

export const adoptedUid = ({ ifTaken }: WantedObject) =>
  typeof ifTaken === 'object' ? ifTaken.adoptUid : undefined;

/** What an adopted object's labels were before Atoll first set each. */
export function displacedLabels(
  wanted: WantedObject,
  live: KubeObject | undefined,
  known: DisplacedLabels | undefined,
): DisplacedLabels | undefined {
  const adoptUid = adoptedUid(wanted);
  if (!adoptUid || live?.metadata.uid !== adoptUid) return known;
  const keys = Object.keys(wanted.manifest.metadata.labels ?? {}).filter(
    key => !key.startsWith('atoll.dev/'),
  );
  const labels = new Map(Object.entries(live.metadata.labels ?? {}));
  return { ...Object.fromEntries(keys.map(key => [key, labels.get(key) ?? null])), ...known };
}

export const labelsToRestore = (displaced: DisplacedLabels = {}): Record<string, string> =>
  Object.fromEntries(
    Object.entries(displaced).flatMap(([key, value]) => (value === null ? [] : [[key, value]])),
  );
