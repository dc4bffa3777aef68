import { ClusterSpec } from '../state/planCluster';

export const DEFAULT_CLUSTERS: ClusterSpec[] = [
  { name: 'global', podCidr: '10.10.0.0/16', serviceCidr: '10.110.0.0/16', nodes: [] },
  {
    name: 'east',
    podCidr: '10.11.0.0/16',
    serviceCidr: '10.111.0.0/16',
    nodes: [
      { name: 'east-gateway-1', gateway: true },
      { name: 'east-gateway-2', gateway: true },
      { name: 'east-worker-1' },
    ],
  },
  {
    name: 'west',
    podCidr: '10.12.0.0/16',
    serviceCidr: '10.112.0.0/16',
    kubeProxy: 'nftables',
    nodes: [
      { name: 'west-gateway-1', gateway: true },
      { name: 'west-gateway-2', gateway: true },
    ],
  },
  {
    name: 'edge',
    podCidr: '10.11.0.0/16',
    serviceCidr: '10.111.0.0/16',
    nodes: [{ name: 'edge-gateway-1', gateway: true }],
  },
];
