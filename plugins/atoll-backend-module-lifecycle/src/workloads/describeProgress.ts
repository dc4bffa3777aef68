import { CHANGING, Cluster, Step } from '@atoll/backstage-plugin-atoll-common';
import {
  notReady,
  ProviderState,
  ready,
  ReconcileResult,
} from '@atoll/backstage-plugin-atoll-node';

const ONBOARDING_RETRY_MS = 2_000;

const isOpen = (step: Step) => step.state !== 'Done';

/** Turns the engine's steps and Atoll's own into a status. A text says why the engine's are not known. */
export function describeProgress(
  { metadata, spec, status }: Cluster,
  state: (ProviderState & { account: Step; set?: Step }) | string,
): ReconcileResult<Cluster['status']> {
  if (typeof state === 'string') return notReady('ProviderUnknown', state);
  const { account, set, isRefused } = state;
  const steps = [...state.steps, account, ...(set ? [set] : [])];
  const isCarriedOut = !state.steps.some(isOpen);
  const { version, generation } = isCarriedOut
    ? { version: spec.provision?.version, generation: metadata.generation }
    : (status.progress ?? {});
  const progress = { steps, version, generation, isRefused };

  const failed = steps.find(step => step.state === 'Failed');
  const current = failed ?? steps.find(step => step.state === 'Running') ?? steps.find(isOpen);
  if (!current) return { ...ready('Available'), status: { progress } };

  function reason(): (typeof CHANGING)[number] {
    if (current === set) return 'JoiningSet';
    if (failed) return 'ProviderFailed';
    if (!version || isOpen(account)) return 'Creating';
    return version === spec.provision?.version ? 'Scaling' : 'Upgrading';
  }
  const message = [current.name, current.message].filter(Boolean).join(': ');
  const notice = failed && {
    key: `step ${failed.name}`,
    to: [],
    title: `A step of cluster ${metadata.name} failed`,
    description: message,
    link: '/atoll/clusters',
    severity: 'high' as const,
  };
  return {
    ...notReady(reason(), message),
    status: { progress },
    notices: notice ? [notice] : [],
    requeueAfterMs: account.state === 'Running' ? ONBOARDING_RETRY_MS : undefined,
  };
}
