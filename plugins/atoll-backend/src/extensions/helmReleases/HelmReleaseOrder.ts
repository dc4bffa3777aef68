import { ExtensionInstall } from '@atoll/backstage-plugin-atoll-common';
import { Readiness, TaskResult } from '@atoll/backstage-plugin-atoll-node';
import { WorkResult } from '@atoll/kube';
import { WantedHelmRelease } from './wantedHelmRelease';

/** What Atoll remembers of a release. It is part of the install's status. */
export type HelmReleaseState = Pick<
  ExtensionInstall['status'],
  'release' | 'lastGood' | 'attempt' | 'handRevision' | 'overruledRevision'
>;

/** All fields are named, so that one which is missing leaves the status. */
export const stateIn = ({
  release,
  lastGood,
  attempt,
  handRevision,
  overruledRevision,
}: HelmReleaseState): HelmReleaseState => ({
  release,
  lastGood,
  attempt,
  handRevision,
  overruledRevision,
});

/** An `ExtensionInstall`, as its cluster's worker knows it. */
export interface OrderedInstall {
  metadata: Pick<
    ExtensionInstall['metadata'],
    'name' | 'uid' | 'resourceVersion' | 'creationTimestamp' | 'deletionCascades'
  >;
  spec: ExtensionInstall['spec'];
  status: HelmReleaseState;
}

export function toOrdered({ metadata, spec, status }: ExtensionInstall): OrderedInstall {
  const { name, uid, resourceVersion, creationTimestamp, deletionCascades } = metadata;
  return {
    metadata: { name, uid, resourceVersion, creationTimestamp, deletionCascades },
    spec,
    status: stateIn(status),
  };
}

export type HelmReleaseOrder = { install: OrderedInstall } & (
  | { wanted: Omit<WantedHelmRelease, 'chart'> & { version: string } }
  | { uninstall: { canRunPods: boolean } }
);

/** A failed run changes the release's record, which would start the next run at once. */
export interface Setback {
  digest: string;
  retryAt: number;
  message: string;
}

/** What one run found. Fields of the state that it leaves out keep their value. */
export interface HelmReleaseStep extends Readiness, WorkResult {
  status?: HelmReleaseState;
  setback?: Setback;
}

export interface HelmReleaseReport extends Readiness {
  /** The install's `resourceVersion`. */
  basis: string;
  state: HelmReleaseState;
  setback?: Setback;
}

/**
 * Runs one step from the latest state. That is the last report's, which the status follows some time
 * later, unless a person has changed or retried the install since.
 */
export async function takeStep(
  install: OrderedInstall,
  previous: HelmReleaseReport | undefined,
  step: (install: OrderedInstall, setback?: Setback) => Promise<HelmReleaseStep>,
): Promise<TaskResult<HelmReleaseReport>> {
  const basis = install.metadata.resourceVersion;
  const last = previous?.basis === basis ? previous : undefined;
  const state = last?.state ?? install.status;
  const { status, requeueAfterMs, ...found } = await step(
    { ...install, status: state },
    last?.setback,
  );
  return {
    output: { setback: last?.setback, ...found, basis, state: { ...state, ...status } },
    requeueAfterMs,
  };
}
