export {
  type AtollChartsExtensionPoint,
  atollChartsExtensionPoint,
  type ExtensionDefinition,
  type ExtensionTraits,
  type RemoteSource,
} from './charts/atollChartsExtensionPoint';
export { isKubernetesRange, runsOn } from './charts/kubernetesRange';
export { listSome } from './reconcile/listSome';
export { installMember } from './rollouts/installMember';
export { planRollout, type RolloutMember, type RolloutPlan } from './rollouts/planRollout';
export { paceOf, phaseOf, refuseEmptyWave, shownWave, waveOf } from './rollouts/waves';
export {
  type AtollClusterProvidersExtensionPoint,
  atollClusterProvidersExtensionPoint,
  type ClusterProvider,
  type ClusterRequest,
  type OfferedClass,
  type ProviderState,
} from './clusters/atollClusterProvidersExtensionPoint';
export {
  type AtollProvisionerExtensionPoint,
  atollProvisionerExtensionPoint,
  type Provisioner,
} from './clusters/atollProvisionerExtensionPoint';
export { IMPORTABLE_ANNOTATION, isReleasedBy } from './clusters/isReleasedBy';
export { readNamespace, readyClient } from './clusters/readyClient';
export { packagePath } from './config/packagePath';
export { readAgentImage } from './config/readAgentImage';
export { readDurationMs } from './config/readDurationMs';
export { readMountPath } from './config/readMountPath';
export { readPlatformNamespaces } from './config/readPlatformNamespaces';
export type {
  Write,
  AddedPlanner,
  AdmissionCheck,
  DeletionBlocker,
  Dependent,
  DependentsFinder,
  EffectsFinder,
  Notice,
  ReconcileResult,
  ActionContext,
  Precheck,
  PrecheckContext,
  RequestContext,
  ResourceView,
  ResourceAction,
  Revocable,
  KindRegistration,
} from './kinds/KindRegistration';
export {
  type AtollKindsExtensionPoint,
  atollKindsExtensionPoint,
} from './kinds/atollKindsExtensionPoint';
export {
  atollConditions,
  atollResourceRef,
  atollRules,
  createAtollConditionalDecision,
  type PolicySubject,
} from './permissions/atollRules';
export { losingCluster } from './kinds/losingCluster';
export { registerKind } from './kinds/registerKind';
export { type Readiness, ready, notReady, undelivered } from './reconcile/Readiness';
export type {
  Observation,
  ObservedSelection,
  WantedObject,
  Placements,
  DeliveryState,
  Custody,
  ReconcileContext,
} from './reconcile/ReconcileContext';
export type {
  ReadOptions,
  ResourceFilter,
  ResourceIndex,
  ResourceReader,
  ResourceWriter,
} from './resources/ResourceAccess';
export { findGlobalCluster } from './resources/findGlobalCluster';
export { liveResource } from './resources/liveResource';
export { refuseSharedEntity } from './resources/refuseSharedEntity';
export { requireResource } from './resources/requireResource';
export { parseResourceKey, resourceKey } from './resources/resourceKey';
export { inNamespace } from './resources/inNamespace';
export { setOf, setsWith } from './resources/setsWith';
export { type AtollService, atollServiceRef } from './service/atollServiceRef';
export {
  type ClusterTask,
  currentOutput,
  type Report,
  type TaskContext,
  type TaskResult,
  type Watched,
  type WatchSelection,
} from './tasks/ClusterTask';
export { type KubectlAddress, readKubectlAddress } from './config/readKubectlAddress';
export { boundMembers } from './members/boundMembers';
export { fillName } from './members/fillName';
export { namespacesOf } from './members/namespacesOf';
export { subjectsOf } from './members/subjectsOf';
