import { POD_NETWORKS } from '../state/LabState';
import { blocks } from './blocks';
import { bridge } from './bridge';
import { calico, canal, flannel, kindnet } from './peerNetworks';
import { PodNetwork } from './PodNetwork';
import { sharedSubnet } from './sharedSubnet';

export const podNetworks: Record<(typeof POD_NETWORKS)[number], PodNetwork> = {
  bridge,
  blocks,
  'shared-subnet': sharedSubnet,
  calico,
  canal,
  flannel,
  kindnet,
};
