export * from './charts/atollChartsExtensionPoint';
export * from './kinds/atollKindsExtensionPoint';
export type * from './kinds/KindRegistration';
export * from './reconcile/Readiness';
export type * from './reconcile/ReconcileContext';
export type * from './resources/ResourceAccess';
export * from './service/atollServiceRef';
