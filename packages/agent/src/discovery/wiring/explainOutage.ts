import { EndpointSlice } from '@atoll/kube';
import { ZONE } from '../../dns/zone';
import { SLICE_LABELS } from '../labels';
import { DNS_SERVICE, DnsConfig, OPENSHIFT_DNS_SERVICE } from './DnsConfig';

export interface OutageFacts {
  /** Of the agents. */
  namespace: string;
  address: string;
  slices: EndpointSlice[];
  config?: DnsConfig;
  /** Why the wiring is not in place. */
  unwired?: string;
  /** Whether Atoll's DNS answers when it is asked directly. */
  answersDirectly: boolean;
  /** Whether the zone has resolved with the wiring as it is now. */
  hasResolved: boolean;
}

const hasReadyPod = (slices: EndpointSlice[]) =>
  slices.some(slice => slice.endpoints?.some(each => each.conditions?.ready !== false));

const isOf = ({ metadata }: EndpointSlice, service: { namespace: string; name: string }) =>
  metadata.namespace === service.namespace &&
  metadata.labels?.[SLICE_LABELS.service] === service.name;

const isClusterDns = (slice: EndpointSlice) =>
  isOf(slice, OPENSHIFT_DNS_SERVICE) ||
  (slice.metadata.namespace === 'kube-system' && slice.metadata.labels?.['k8s-app'] === 'kube-dns');

/** Why the zone does not resolve, and what to do. */
export function explainOutage(facts: OutageFacts): string {
  const { namespace, address, slices, config } = facts;
  if (!facts.answersDirectly) {
    // Pods count as ready for most of a minute after their node has died.
    return hasReadyPod(slices.filter(slice => isOf(slice, { namespace, name: DNS_SERVICE })))
      ? `${DNS_SERVICE} does not answer at ${address}, though it has a ready pod. Its node may be down, or a network policy in the way`
      : `No ${DNS_SERVICE} pod is ready. See why: kubectl -n ${namespace} describe pods -l app.kubernetes.io/component=dns`;
  }
  const clusterDns = slices.filter(isClusterDns);
  if (clusterDns[0] && !hasReadyPod(clusterDns)) {
    return `The cluster's own DNS has no ready pod in ${clusterDns[0].metadata.namespace}`;
  }
  if (facts.unwired) return facts.unwired;
  if (config?.openShift?.spec?.managementState === 'Unmanaged') {
    return `OpenShift's DNS operator is set to Unmanaged, and so does not load the entry for ${ZONE}`;
  }

  const cause = facts.hasResolved
    ? `The cluster's DNS has stopped answering for ${ZONE}, though the zone is wired and ${DNS_SERVICE} answers. Look at the pods of the cluster's DNS, and at their nodes`
    : `The cluster's DNS does not answer for ${ZONE} yet. It can take two minutes to load a change, and CoreDNS without its reload plugin needs a restart. Any DNS cache on the nodes must forward the zone to ${address} too`;
  return config?.coredns?.metadata.labels?.['eks.amazonaws.com/component']
    ? `${cause}. An update of EKS's add-on overwrites the Corefile until Atoll puts its block back. To make the block last, copy the whole Corefile to "corefile" in the add-on's configuration values`
    : cause;
}
