export * from './charts/atollChartsExtensionPoint';
export type * from './kinds/KindRegistration';
export * from './kinds/atollKindsExtensionPoint';
export * from './kinds/registerKind';
export * from './reconcile/Readiness';
export type * from './reconcile/ReconcileContext';
export type * from './resources/ResourceAccess';
export * from './resources/requireResource';
export * from './service/atollServiceRef';
