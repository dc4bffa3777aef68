import { builtinTypes, KubeObject, kubeType } from '@atoll/kube';

/** Atoll's own DNS, in the agents' namespace. */
export const DNS_SERVICE = 'atoll-dns';
export const OPENSHIFT_DNS_SERVICE = { namespace: 'openshift-dns', name: 'dns-default' };

export interface HelmChart extends KubeObject {
  spec?: { failurePolicy?: string };
}

export interface HelmChartConfig extends KubeObject {
  spec?: { valuesContent?: string; values?: unknown };
}

export interface OpenShiftServer {
  name: string;
  zones?: string[];
  forwardPlugin?: { upstreams?: string[] };
}

export interface OpenShiftDns extends KubeObject {
  spec?: { servers?: OpenShiftServer[]; managementState?: string };
}

const configMap = (name: string) => ({
  type: builtinTypes.configMap,
  name: { namespace: 'kube-system', name },
});

/** The objects that say how a cluster's DNS is set up. */
export const DNS_PLACES = {
  coredns: configMap('coredns'),
  corednsCustom: configMap('coredns-custom'),
  kubeDns: configMap('kube-dns'),
  nodeLocalDns: configMap('node-local-dns'),
  rke2Coredns: configMap('rke2-coredns-rke2-coredns'),
  rke2Chart: {
    type: kubeType<HelmChart>('helm.cattle.io/v1', 'HelmChart'),
    name: { namespace: 'kube-system', name: 'rke2-coredns' },
  },
  rke2Values: {
    type: kubeType<HelmChartConfig>('helm.cattle.io/v1', 'HelmChartConfig'),
    name: { namespace: 'kube-system', name: 'rke2-coredns' },
  },
  openShift: {
    type: kubeType<OpenShiftDns>('operator.openshift.io/v1', 'DNS'),
    name: { namespace: undefined, name: 'default' },
  },
};

export type DnsPlace = keyof typeof DNS_PLACES;
export type DnsConfig = { [Place in DnsPlace]?: (typeof DNS_PLACES)[Place]['type']['$object'] };

/** Those through which a zone can be added. The others are only read. */
export const WRITTEN_PLACES = [
  'coredns',
  'corednsCustom',
  'rke2Values',
  'openShift',
  'kubeDns',
] as const;
export type WrittenPlace = (typeof WRITTEN_PLACES)[number];
