import {
  AtollClient,
  DecisionRecord,
  Resource,
  ResourceKind,
  whyNotAskedAgain,
} from '@atoll/backstage-plugin-atoll-common';
import { saveEdit } from '../resources/saveEdit';

/** Changes a request. It throws if that leaves one that was turned down as it is. */
export async function askAgain<Spec, Status extends { decision: DecisionRecord }>(
  hub: AtollClient,
  kind: ResourceKind<Spec, Status>,
  { metadata }: Resource,
  spec: unknown,
) {
  const result = await saveEdit(hub, kind, metadata, { spec });
  const refused = result.outcome === 'unchanged' && whyNotAskedAgain(result.resource);
  if (refused) throw new Error(refused);
  return result;
}
