export {
  type AtollChartsExtensionPoint,
  atollChartsExtensionPoint,
} from './charts/atollChartsExtensionPoint';
export type {
  Write,
  AdmissionCheck,
  DeletionBlocker,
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
export { requireResource } from './resources/requireResource';
export { type AtollService, atollServiceRef } from './service/atollServiceRef';
