import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Manifest } from '@atoll/kube';
import { parse } from 'yaml';
import { looseCrd } from '../clusters/looseCrd';

export const CAPI = 'cluster.x-k8s.io/v1beta2';
export const KAMAJI = 'kamaji.clastix.io/v1alpha1';

const open = (properties: object) => ({
  type: 'object',
  'x-kubernetes-preserve-unknown-fields': true,
  properties,
});
const byName = {
  type: 'array',
  'x-kubernetes-list-type': 'map',
  'x-kubernetes-list-map-keys': ['name'],
  items: { ...open({ name: { type: 'string' } }), required: ['name'] },
};
/** As in Cluster API, each item of these lists has its own field managers. */
const CLUSTER_LISTS = {
  spec: open({
    topology: open({
      variables: byName,
      workers: open({ machineDeployments: byName, machinePools: byName }),
    }),
  }),
};

/** With `ATOLL_UPSTREAM_CRDS`, the real schemas judge. */
export function engineCrds(): Manifest[] {
  const upstream = process.env.ATOLL_UPSTREAM_CRDS;
  const crd = (
    project: string,
    apiVersion: string,
    kind: string,
    plural: string,
    lists?: object,
  ) =>
    upstream
      ? (parse(readFileSync(join(upstream, `${project}-${plural}.yaml`), 'utf8')) as Manifest)
      : looseCrd(apiVersion, kind, plural, 'Namespaced', lists);
  return [
    crd('capi', CAPI, 'Cluster', 'clusters', CLUSTER_LISTS),
    looseCrd(CAPI, 'Machine', 'machines'),
    crd('capi', CAPI, 'ClusterClass', 'clusterclasses'),
    crd('kamaji', KAMAJI, 'TenantControlPlane', 'tenantcontrolplanes'),
    looseCrd(KAMAJI, 'DataStore', 'datastores', 'Cluster'),
  ];
}
