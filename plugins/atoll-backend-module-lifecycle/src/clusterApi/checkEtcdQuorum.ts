import { refuse } from '@atoll/backstage-plugin-atoll-common';
import { KubeClient, KubeObject, kubeType } from '@atoll/kube';
import { get } from 'lodash';
import { CapiClass } from './clusterApiTypes';

const EXTERNAL_ETCD = 'spec.template.spec.kubeadmConfigSpec.clusterConfiguration.etcd.external';

/** Cluster API takes such a Cluster, and then fails on the control plane that it makes of it. */
export async function checkEtcdQuorum(
  client: KubeClient,
  { metadata, spec }: CapiClass,
  replicas = 1,
): Promise<void> {
  const ref = spec.controlPlane?.templateRef;
  if (replicas % 2 || ref?.kind !== 'KubeadmControlPlaneTemplate') return;
  const name = { namespace: metadata.namespace, name: ref.name };
  const template = await client.get(kubeType<KubeObject>(ref.apiVersion, ref.kind), name);
  const mayBePatched = /etcd.*external/.test(JSON.stringify(spec.patches ?? []));
  if (!get(template, EXTERNAL_ETCD) && !mayBePatched)
    refuse('spec.provision.controlPlane.replicas', 'must be odd, since these machines run etcd');
}
