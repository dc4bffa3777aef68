import { AWAITING_APPROVAL } from '../kinds/ExportRequest';
import { isReady, KindSummary, readyCondition, Resource } from '../resources/Resource';
import { AtollClient } from './AtollClient';

const POLL_MS = 200;

/** `Ready` reasons that only a person can change. */
const WAITS_FOR_A_PERSON = [
  AWAITING_APPROVAL,
  'Rejected',
  'Revoked',
  'Expired',
  'Draft',
  'NameTaken',
  'DeletedOutside',
  'Conflict',
  'RolledBack',
];

function isSettled(resource: Resource): boolean {
  const isCurrent = resource.status.observedGeneration === resource.metadata.generation;
  const reason = readyCondition(resource)?.reason ?? '';
  return isReady(resource) || (isCurrent && WAITS_FOR_A_PERSON.includes(reason));
}

/** The resource once it is ready or waits for a person, or as it is when the time is up. */
export async function waitUntilSettled(
  client: AtollClient,
  kind: KindSummary,
  written: Resource,
  timeoutMs: number,
  onWaiting?: (resource: Resource) => void,
): Promise<Resource> {
  const deadline = Date.now() + timeoutMs;
  let resource = written;
  while (!isSettled(resource) && Date.now() < deadline) {
    onWaiting?.(resource);
    await new Promise(resolve => setTimeout(resolve, POLL_MS));
    resource = await client.get(kind, written.metadata);
  }
  return resource;
}
