import { ResourceKind } from '@atoll/backstage-plugin-atoll-common';
import { createExtensionPoint } from '@backstage/backend-plugin-api';
import { ClusterTask } from '../tasks/ClusterTask';
import {
  AddedPlanner,
  AdmissionCheck,
  DeletionBlocker,
  DependentsFinder,
  EffectsFinder,
  KindRegistration,
  ResourceView,
} from './KindRegistration';

export interface AtollKindsExtensionPoint {
  addKind<Spec, Status>(registration: KindRegistration<Spec, Status>): void;

  /** Lets planners `ask` for it. */
  addTask<Input, Output>(task: ClusterTask<Input, Output>): void;
  /** The kind may be another module's. The check is unused if that module is not installed. */
  addAdmissionCheck<Spec, Status>(
    kind: ResourceKind<Spec, Status>,
    check: AdmissionCheck<NoInfer<Spec>, NoInfer<Status>>,
  ): void;

  addView<Spec, Status>(
    kind: ResourceKind<Spec, Status>,
    name: string,
    view: ResourceView<NoInfer<Spec>, NoInfer<Status>>,
  ): void;
  addDeletionBlocker<Spec, Status>(
    kind: ResourceKind<Spec, Status>,
    blocker: DeletionBlocker<NoInfer<Spec>, NoInfer<Status>>,
  ): void;

  addDependents<Spec, Status>(
    kind: ResourceKind<Spec, Status>,
    find: DependentsFinder<NoInfer<Spec>, NoInfer<Status>>,
  ): void;
  addEditEffects<Spec, Status>(
    kind: ResourceKind<Spec, Status>,
    find: EffectsFinder<NoInfer<Spec>, NoInfer<Status>>,
  ): void;
  addPlanner<Spec, Status>(
    kind: ResourceKind<Spec, Status>,
    planner: AddedPlanner<NoInfer<Spec>, NoInfer<Status>>,
  ): void;
}

export const atollKindsExtensionPoint = createExtensionPoint<AtollKindsExtensionPoint>({
  id: 'atoll.kinds',
});
