import { ExtensionInstall } from '@atoll/backstage-plugin-atoll-common';
import { KubeObject, Selection } from '@atoll/kube';

const INSTALL_LABEL = 'atoll.dev/install';
const DIGEST_LABEL = 'atoll.dev/digest';

/** Helm keeps each revision in a Secret, whose labels say all that Atoll needs. */
export const RELEASE_SECRETS: Selection = { labelSelector: 'owner=helm', metadataOnly: true };

export interface ReleaseRecord {
  secret: KubeObject;
  revision: number;
  status: string;
  /** Whether Atoll made it. That may have been for an install that a restored database lacks. */
  isOwn: boolean;
  digest?: string;
}

export const releaseLabels = (install: ExtensionInstall, digest: string) => ({
  [INSTALL_LABEL]: install.metadata.uid,
  [DIGEST_LABEL]: digest,
});

/** Newest first. */
export function revisionsOf({ spec }: ExtensionInstall, secrets: KubeObject[]): ReleaseRecord[] {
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
        digest: labels[DIGEST_LABEL],
      };
    })
    .toSorted((a, b) => b.revision - a.revision);
}

export const isDeployed = (release: ReleaseRecord | undefined, digest: string) =>
  release?.isOwn === true && release.status === 'deployed' && release.digest === digest;

/** A Helm that was killed leaves such a record, and refuses to go on while it is there. */
export const isStuck = ({ status }: ReleaseRecord) =>
  status.startsWith('pending-') || status === 'uninstalling';
