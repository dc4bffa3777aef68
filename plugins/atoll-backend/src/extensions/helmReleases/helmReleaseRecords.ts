import { KubeObject, Selection } from '@atoll/kube';
import { OrderedInstall } from './HelmReleaseOrder';

const INSTALL_LABEL = 'atoll.dev/install';
const DIGEST_LABEL = 'atoll.dev/digest';
/** Every revision inherits labels, so Atoll's own are those whose number is in one of these. */
const REVISION_LABEL = 'atoll.dev/revision';
export const ROLLED_BACK_AS = 'atoll.dev/rolled-back-as';

/** Helm keeps each revision in a Secret, whose labels say all that Atoll needs. */
export const HELM_RELEASE_SECRETS: Selection = { labelSelector: 'owner=helm', metadataOnly: true };

export interface HelmReleaseRecord {
  secret: KubeObject;
  revision: number;
  status: string;
  /** Whether Atoll made it. That may have been for an install that a restored database lacks. */
  isOwn: boolean;
  /** Of a release of Atoll's, someone else made this revision. */
  isByHand: boolean;
  changedAt: number;
  digest?: string;
}

export const helmReleaseLabels = (install: OrderedInstall, digest: string, revision: number) => ({
  [REVISION_LABEL]: `${revision}`,
  [INSTALL_LABEL]: install.metadata.uid,
  [DIGEST_LABEL]: digest,
});

function isByHand(labels: Record<string, string>, { release }: OrderedInstall['status']) {
  const numbers = [labels[REVISION_LABEL], labels[ROLLED_BACK_AS]];
  if (numbers.some(Boolean)) return !numbers.includes(labels.version);
  // Without those, Atoll makes no later revision of what it has installed already.
  const isLater = Number(labels.version) > (release?.revision || Infinity);
  return isLater && labels[DIGEST_LABEL] === release?.digest;
}

/** Newest first. */
export function revisionsOf(
  { spec, status }: OrderedInstall,
  secrets: KubeObject[],
): HelmReleaseRecord[] {
  return secrets
    .filter(
      ({ metadata: m }) => m.namespace === spec.namespace && m.labels?.name === spec.extension,
    )
    .map(secret => {
      const labels = secret.metadata.labels ?? {};
      return {
        secret,
        revision: Number(labels.version),
        status: labels.status ?? 'unknown',
        isOwn: INSTALL_LABEL in labels,
        isByHand: isByHand(labels, status),
        changedAt: 1000 * Number(labels.modifiedAt ?? labels.createdAt ?? 0),
        digest: labels[DIGEST_LABEL],
      };
    })
    .toSorted((a, b) => b.revision - a.revision);
}

export const isDeployed = (release: HelmReleaseRecord | undefined, digest: string) =>
  release?.isOwn === true &&
  !release.isByHand &&
  release.status === 'deployed' &&
  release.digest === digest;

/** A Helm that was killed leaves such a record, and refuses to go on while it is there. */
export const isStuck = ({ status }: HelmReleaseRecord) =>
  status.startsWith('pending-') || status === 'uninstalling';
