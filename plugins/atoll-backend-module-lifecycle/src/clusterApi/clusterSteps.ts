import { Step } from '@atoll/backstage-plugin-atoll-common';
import { ClusterRequest, ProviderState } from '@atoll/backstage-plugin-atoll-node';
import { sumBy } from 'lodash';
import { Handover } from '../engines/engineObjects';
import { CapiCluster, MachineCounts } from './clusterApiTypes';
import { isFailure, wordsOf } from './conditions';

function machineProblem(
  counts: MachineCounts = {},
  version: string,
  wanted = counts.desiredReplicas,
  mayBeMore = false,
) {
  const { replicas = 0, upToDateReplicas = 0, availableReplicas = 0, versions = [] } = counts;
  const old = versions.find(each => each.version !== version);
  if (old) return `Upgrading from ${old.version} to ${version}`;
  if (wanted === undefined) return undefined;
  const current = Math.min(upToDateReplicas, availableReplicas);
  if (current < wanted) return `${current} of ${wanted} machines are ready`;
  return replicas > wanted && !mayBeMore
    ? `Going from ${replicas} machines to ${wanted}`
    : undefined;
}

export function clusterSteps(
  { provision }: ClusterRequest,
  { step, live, isCurrent, isRefused }: Handover<CapiCluster>,
): ProviderState {
  const { status } = live ?? {};
  const condition = (type: string) => status?.conditions?.find(each => each.type === type);
  const isTrue = (type: string) => condition(type)?.status === 'True';
  const topology = condition('TopologyReconciled');
  const generation = live?.metadata.generation;
  const isSeen =
    isCurrent &&
    status?.observedGeneration === generation &&
    topology !== undefined &&
    (topology.observedGeneration ?? generation) === generation;

  function accepted(): Step {
    if (step.state !== 'Done') return step;
    if (live?.spec.paused)
      return { ...step, state: 'Running', message: 'Its Cluster object is paused' };
    if (!isSeen) return { ...step, state: 'Running', message: 'Waiting for its controller' };
    return isFailure(topology) ? { ...step, state: 'Failed', message: wordsOf(topology) } : step;
  }

  const steps = [accepted()];
  function add(name: string, type: string, problem?: string): void {
    const found = condition(type);
    const message =
      [problem, isTrue(type) ? undefined : wordsOf(found)].filter(Boolean).join('. ') || undefined;
    if (isSeen && isTrue(type) && !problem) steps.push({ name, state: 'Done' });
    else if (isSeen && isFailure(found)) steps.push({ name, state: 'Failed', message });
    else if (steps.every(each => each.state === 'Done'))
      steps.push({ name, state: 'Running', message });
    else steps.push({ name, state: 'Waiting' });
  }
  const pools = provision.workers ?? [];
  // What an autoscaler adds or removes is no change that anybody waits for.
  const isAutoscaled = pools.some(pool => pool.autoscale);
  const workers = sumBy(pools, pool => pool.replicas ?? pool.autoscale?.min ?? 0);
  add('Prepare the infrastructure', 'InfrastructureReady');
  add(
    'Run the control plane',
    'ControlPlaneAvailable',
    machineProblem(status?.controlPlane, provision.version, provision.controlPlane?.replicas),
  );
  add(
    'Run the workers',
    'WorkersAvailable',
    machineProblem(status?.workers, provision.version, workers, isAutoscaled),
  );
  const rolling = isTrue('RollingOut')
    ? (wordsOf(condition('RollingOut')) ?? 'Machines are being replaced')
    : undefined;
  add(
    'Become available',
    'Available',
    isTrue('TopologyReconciled') ? rolling : (wordsOf(topology) ?? 'The change is under way'),
  );
  return {
    steps,
    isRefused,
    // It is available only with a cloud controller, which Atoll may be the one to install.
    hasControlPlane: isTrue('ControlPlaneInitialized') || isTrue('ControlPlaneAvailable'),
    isAvailable: isTrue('Available'),
  };
}
