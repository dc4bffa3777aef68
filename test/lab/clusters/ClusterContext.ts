import { LabImages } from '../images/buildLabImages';
import { LabNetwork } from '../network/LabNetwork';
import { UnpackedImages } from '../nodes/UnpackedImages';
import { Supervisor } from '../processes/Supervisor';
import { ClusterPlan } from '../state/LabState';
import { Credentials } from './Credentials';

/** What a lab lends to its clusters. */
export interface LabFacilities {
  supervisor: Supervisor;
  /** Only the full lab has these. */
  network?: LabNetwork;
  images?: LabImages;
  unpacked?: UnpackedImages;
}

/** What the parts of one cluster share. */
export interface ClusterContext extends LabFacilities {
  plan: ClusterPlan;
  dir: string;
  apiAddress: string;
  credentials: Credentials;
  systemKubeconfigPath: string;
}
