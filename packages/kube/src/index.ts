export {
  Applier,
  ForeignObjectError,
  HUB_MANAGER,
  MANAGED_LABEL,
  OWNER_ANNOTATION,
  ownerOf,
} from './apply/Applier';
export { isSubset } from './apply/isSubset';
export { PAUSED_UNTIL_ANNOTATION, pausedForMs } from './apply/pausedForMs';
export { WatchCache, type WatchOptions } from './cache/WatchCache';
export { endWhenSilent } from './client/endWhenSilent';
export { execInPod, type ExecResult } from './client/execInPod';
export { KubeClient, type ObjectName, type Selection, type WatchEvent } from './client/KubeClient';
export { giveUpBinding } from './client/giveUpBinding';
export { listIfAny } from './client/listIfAny';
export { areDialsBackedUp } from './client/SessionPool';
export { toSocket } from './client/toSocket';
export { objectPath } from './client/objectPath';
export { isKubeError, KubeError, messageOf } from './client/KubeError';
export { decodeText } from './connection/decodeText';
export { DialAgent } from './connection/dial';
export { inClusterConnection } from './connection/inClusterConnection';
export type { KubeConnection } from './connection/KubeConnection';
export { LinkLocalError } from './connection/linkLocal';
export { contextsOf, loadKubeconfig } from './connection/loadKubeconfig';
export { toKubeconfig } from './connection/toKubeconfig';
export { LeaderLease, type LeaderLeaseOptions } from './lease/LeaderLease';
export {
  type ConfigMap,
  type DaemonSet,
  type Deployment,
  type EndpointSlice,
  type KubeNode,
  type Pod,
  type ResourceQuota,
  type RoleBinding,
  type Secret,
  type Service,
  type StatefulSet,
  type Lease,
  type ServiceCidr,
  addressOfNode,
  isNodeReady,
  isPodReady,
  builtinTypes,
  readSecretKey,
} from './objects/builtinTypes';
export { hashOf } from './objects/hashOf';
export { type Subject, subjectKey } from './objects/subjectKey';
export { isSame } from './objects/isSame';
export { sharingWith } from './objects/sharingWith';
export {
  type KubeMetadata,
  type KubeObject,
  type Manifest,
  type KubeType,
  type KubeCondition,
  kubeType,
  describeObject,
} from './objects/KubeObject';
export { backoffMs } from './queue/backoffMs';
export {
  TerminalError,
  WorkQueue,
  type WorkQueueOptions,
  type WorkResult,
} from './queue/WorkQueue';
export {
  type ServiceExport,
  type ServiceImport,
  multiClusterTypes,
} from './objects/multiClusterTypes';
