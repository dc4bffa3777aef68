import {
  Project,
  PROJECT_LABEL,
  ProjectNamespace,
  Quota,
} from '@atoll/backstage-plugin-atoll-common';
import { WantedObject } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, Manifest } from '@atoll/kube';
import { partition } from 'lodash';
import { containerDefaults } from '../policy/containerDefaults';
import { isolationPolicy } from '../policy/isolationPolicy';
import { podSecurityLabel } from '../policy/podSecurity';
import { policyManifests } from '../policy/policyManifests';
import { amountOf, formatAmount } from '../quota/budget';
import { Grantees, roleBindings } from '../roles/roleBindings';

export const QUOTA_NAME = 'atoll';

function resourceQuota(namespace: string, quota: Quota): Manifest {
  // Spelt as the server stores it, so that an unchanged quota compares as unchanged.
  const hard = Object.fromEntries(
    Object.entries(quota).map(([key, each]) => [key, formatAmount(key, amountOf(each))]),
  );
  return {
    ...builtinTypes.resourceQuota,
    metadata: { namespace, name: QUOTA_NAME },
    spec: { hard },
  };
}

function namespaceItself({ metadata, spec }: ProjectNamespace, project: Project): Manifest {
  const labels = {
    ...spec.labels,
    ...project.spec.policy?.labels,
    ...podSecurityLabel(project),
    [PROJECT_LABEL]: project.metadata.name,
  };
  const given = project.spec.policy?.annotations;
  const annotations = (spec.annotations ?? given) && { ...spec.annotations, ...given };
  return {
    ...builtinTypes.namespace,
    metadata: { name: metadata.name, labels, ...(annotations && { annotations }) },
  };
}

/** Kubernetes makes the account `default`, and running pods have its tokens. So Atoll only adds to it. */
const asWanted = (manifest: Manifest): WantedObject =>
  manifest.kind === 'ServiceAccount' && manifest.metadata.name === 'default'
    ? { manifest, custody: 'data', ifTaken: 'adopt' }
    : { manifest };

export interface Placement extends Grantees {
  quota: Quota;
  adoptUid?: string;
  platformNamespaces: string[];
  /** The resources that have a default in there already. */
  foreignDefaults: string[];
  /** What isolation lets through for the namespace's exports. */
  exportPolicies: Manifest[];
}

/** All that a project's namespace is on one cluster. The limits come before the right to use it. */
export function namespaceObjects(
  namespace: ProjectNamespace,
  project: Project,
  placement: Placement,
): WantedObject[] {
  const { name } = namespace.metadata;
  const { policy } = project.spec;
  const { quota, adoptUid, platformNamespaces } = placement;
  const defaults = containerDefaults(quota, policy?.containerDefaults, placement.foreignDefaults);

  const contents: Manifest[] = [];
  if (defaults) {
    const spec = { limits: [{ type: 'Container', ...defaults }] };
    contents.push({
      apiVersion: 'v1',
      kind: 'LimitRange',
      metadata: { namespace: name, name: QUOTA_NAME },
      spec,
    });
  }
  if (Object.keys(quota).length) contents.push(resourceQuota(name, quota));
  if (policy?.networkIsolation)
    contents.push(
      isolationPolicy(name, project.metadata.name, platformNamespaces),
      ...placement.exportPolicies,
    );
  // What a cluster refuses blocks all that follows it, and only a limit is reason for that.
  const [limits, others] = partition(policyManifests(name, policy?.objects), {
    kind: 'NetworkPolicy',
  });
  contents.push(...limits, ...roleBindings(name, placement), ...others);
  return [
    {
      manifest: namespaceItself(namespace, project),
      custody: 'data',
      ifTaken: adoptUid ? { adoptUid } : undefined,
      incarnation: namespace.status.recreatedAt,
    },
    ...contents.map(asWanted),
  ];
}

/** A member imports a service only into a namespace of its name. This one is good for nothing else. */
export function importOnlyObjects(namespace: ProjectNamespace, project: Project): WantedObject[] {
  return [
    { manifest: namespaceItself(namespace, project), custody: 'shell' },
    { manifest: resourceQuota(namespace.metadata.name, { pods: '0' }) },
  ];
}
