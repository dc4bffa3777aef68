import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Manifest } from '@atoll/kube';
import { parse } from 'yaml';
import { looseCrd } from '../clusters/looseCrd';

export const CAPI = 'cluster.x-k8s.io/v1beta2';
export const KAMAJI = 'kamaji.clastix.io/v1alpha1';

/** With `ATOLL_UPSTREAM_CRDS`, the real schemas judge. */
export function engineCrds(): Manifest[] {
  const upstream = process.env.ATOLL_UPSTREAM_CRDS;
  const crd = (project: string, apiVersion: string, kind: string, plural: string) =>
    upstream
      ? (parse(readFileSync(join(upstream, `${project}-${plural}.yaml`), 'utf8')) as Manifest)
      : looseCrd(apiVersion, kind, plural);
  return [
    crd('capi', CAPI, 'Cluster', 'clusters'),
    crd('capi', CAPI, 'ClusterClass', 'clusterclasses'),
    crd('kamaji', KAMAJI, 'TenantControlPlane', 'tenantcontrolplanes'),
    looseCrd(KAMAJI, 'DataStore', 'datastores', 'Cluster'),
  ];
}
