import {
  Cluster,
  compareMinors,
  compareVersions,
  ExtensionInstall,
  parseVersion,
  refuse,
} from '@atoll/backstage-plugin-atoll-common';
import { runsOn } from '@atoll/backstage-plugin-atoll-node';
import { CLUSTER_API, KAMAJI, providerNameOf } from './Providers';

const VERSION = 'spec.provision.version';

const fixedFields = ({ provision }: Cluster['spec']) => ({
  'controlPlane.type': provision?.controlPlane?.type ?? 'dedicated',
  provider: providerNameOf(provision),
  // Cluster API judges for itself whether another class fits.
  ...(providerNameOf(provision) !== CLUSTER_API && {
    class: provision?.class,
    classNamespace: provision?.classNamespace,
  }),
  'controlPlane.managementCluster': provision?.controlPlane?.managementCluster,
  'controlPlane.dataStore': provision?.controlPlane?.dataStore,
  'controlPlane.address': provision?.controlPlane?.address,
  'controlPlane.port': provision?.controlPlane?.port,
});

function checkVersion({ metadata, spec, status }: Cluster, version: string): void {
  const asked = spec.provision?.version;
  if (version === asked) return;
  const { version: reached, isRefused } = status.progress ?? {};
  const hasNotBegun = isRefused && status.observedGeneration === metadata.generation;
  const isHosted = providerNameOf(spec.provision) === KAMAJI;
  const isCorrection = isHosted && compareMinors(version, asked ?? '') === 0;
  if (reached !== asked && !hasNotBegun && !isCorrection) {
    const doing = reached ? `upgraded from ${reached} to` : 'made with';
    const remedy = reached ? 'release it, repair it in its engine and adopt it' : 'delete it';
    refuse(
      VERSION,
      `${metadata.name} is still being ${doing} ${asked}. Wait until that is done. If that version does not exist, ${isHosted ? 'give another patch of it' : remedy}`,
    );
  }
  if (reached && compareVersions(version, reached) < 0) {
    refuse(VERSION, `${metadata.name} runs ${reached}, and a cluster cannot be downgraded`);
  }
}

/** The rules that apply to every provider. */
export function checkChange(previous: Cluster, spec: Cluster['spec']): void {
  if (spec.provision?.adopt && !previous.status.placement?.adoptedUid)
    refuse('spec.provision.adopt', `Atoll has a cluster ${previous.metadata.name} already`);
  const before = new Map(Object.entries(fixedFields(previous.spec)));
  for (const [field, value] of Object.entries(fixedFields(spec))) {
    if (value !== before.get(field))
      refuse(
        `spec.provision.${field}`,
        'is fixed when the cluster is made. Only a new cluster can have another',
      );
  }
  for (const field of ['podCidrs', 'serviceCidrs'] as const) {
    const made = previous.status.allocated?.[field]?.join();
    const given = spec.network?.[field]?.join();
    if (made && given && given !== made)
      refuse(`spec.network.${field}`, `is fixed: the cluster was made with ${made}`);
  }
  checkVersion(previous, spec.provision?.version ?? '');
}

export function checkOneMinor(previous: Cluster | undefined, version: string): void {
  const reached = previous?.status.progress?.version;
  if (!reached || compareMinors(version, reached) <= 1) return;
  const [major, minor = 0] = parseVersion(reached) ?? [];
  refuse(
    VERSION,
    `an upgrade goes one minor version at a time, so ${reached} must go to ${major}.${minor + 1} first`,
  );
}

export function checkExtensions(version: string, installs: ExtensionInstall[]): void {
  const unsupported = installs
    .filter(
      ({ metadata, status }) => !metadata.deletionTimestamp && !runsOn(status.kubernetes, version),
    )
    .map(
      ({ spec, status }) =>
        `${spec.extension} ${status.pinnedVersion} (Kubernetes ${status.kubernetes})`,
    );
  if (unsupported.length) {
    refuse(
      VERSION,
      `${version} would leave ${unsupported.join(' and ')} unsupported. Upgrade or uninstall that first`,
    );
  }
}
