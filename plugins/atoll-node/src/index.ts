export {
  type AtollChartsExtensionPoint,
  atollChartsExtensionPoint,
} from './charts/atollChartsExtensionPoint';
export { readAgentImage } from './config/readAgentImage';
export { readDurationMs } from './config/readDurationMs';
export type {
  Write,
  AdmissionCheck,
  DeletionBlocker,
  Dependent,
  DependentsFinder,
  Notice,
  ReconcileResult,
  ActionContext,
  Precheck,
  RequestContext,
  ResourceView,
  ResourceAction,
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
export { registerKind } from './kinds/registerKind';
export { type Readiness, ready, notReady, undelivered } from './reconcile/Readiness';
export type {
  Observation,
  ObservedSelection,
  WantedObject,
  Placements,
  DeliveryState,
  ClusterClients,
  ReconcileContext,
} from './reconcile/ReconcileContext';
export type { ResourceReader, ResourceWriter } from './resources/ResourceAccess';
export { refuseSharedEntity } from './resources/refuseSharedEntity';
export { requireResource } from './resources/requireResource';
export { type AtollService, atollServiceRef } from './service/atollServiceRef';
