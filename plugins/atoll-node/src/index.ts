export {
  type AtollChartsExtensionPoint,
  atollChartsExtensionPoint,
} from './charts/atollChartsExtensionPoint';
export { readAgentImage } from './charts/readAgentImage';
export type {
  Write,
  AdmissionCheck,
  DeletionBlocker,
  Dependent,
  DependentsFinder,
  Notice,
  ReconcileResult,
  ActionContext,
  ResourceAction,
  KindRegistration,
} from './kinds/KindRegistration';
export {
  type AtollKindsExtensionPoint,
  atollKindsExtensionPoint,
} from './kinds/atollKindsExtensionPoint';
export { registerKind } from './kinds/registerKind';
export { type Readiness, ready, notReady, undelivered } from './reconcile/Readiness';
export type {
  Observation,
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
