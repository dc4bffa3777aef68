import {
  accessRequestKind,
  exportRequestKind,
  Resource,
} from '@atoll/backstage-plugin-atoll-common';
import { PAUSED_UNTIL_ANNOTATION, pausedForMs } from '@atoll/kube';
import { labelOf } from './labelOf';
import { printWarnings } from './printWarnings';

const GRANTING = [accessRequestKind.kind, exportRequestKind.kind];

/** For a resource that is to be deleted. */
export function warnOfPause(resource: Resource): void {
  if (!pausedForMs(resource)) return;
  const until = resource.metadata.annotations?.[PAUSED_UNTIL_ANNOTATION];
  const access = GRANTING.includes(resource.kind) ? '. The access that it gives ends at once' : '';
  printWarnings([
    `${labelOf(resource)} is paused until ${until}. It stays until then, unless you remove the annotation ${PAUSED_UNTIL_ANNOTATION}${access}`,
  ]);
}
