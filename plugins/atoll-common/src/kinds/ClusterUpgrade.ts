import { z } from 'zod';
import { kubernetesVersion } from '../clusters/provision';
import { dnsLabel } from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';
import { rolloutStatus, rolloutStrategy } from '../resources/rollout';
import { selector } from '../resources/selector';

/** Brings the workload clusters that have certain labels when it is saved to one Kubernetes version. */
export const clusterUpgradeKind = defineKind({
  kind: 'ClusterUpgrade',
  plural: 'clusterupgrades',
  scope: 'hub',
  name: dnsLabel(),
  spec: z.strictObject({
    version: kubernetesVersion,
    selector,
    strategy: rolloutStrategy.optional(),
    /** Lets it begin although the checks have found something that may stall or break. */
    acceptRisks: z.boolean().optional(),
  }),
  status: rolloutStatus.extend({
    /** The UIDs of the clusters that were checked. It changes no other. */
    checked: z.array(z.string()),
  }),
  summarize: ({ spec, status }) => ({
    version: spec.version,
    clusters: status.clusters?.map(each => each.name),
  }),
});

export type ClusterUpgrade = ResourceOf<typeof clusterUpgradeKind>;
