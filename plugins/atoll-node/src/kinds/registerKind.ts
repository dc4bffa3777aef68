import { ResourceKind } from '@atoll/backstage-plugin-atoll-common';
import { KindRegistration } from './KindRegistration';

/** Joins a kind with its behaviour, which takes its types from the kind. */
export function registerKind<Spec, Status>(
  kind: ResourceKind<Spec, Status>,
  behaviour: Omit<KindRegistration<NoInfer<Spec>, NoInfer<Status>>, 'kind'>,
): KindRegistration<Spec, Status> {
  return { kind, ...behaviour };
}
