import {
  AtollApiError,
  AtollClient,
  budgetFormPath,
  budgetRequestFor,
  describeProblem,
  KindSummary,
  readyCondition,
  waitUntilSettled,
} from '@atoll/backstage-plugin-atoll-common';
import { LoggerService } from '@backstage/backend-plugin-api';

/** A cluster that is down should not delay the task: Atoll carries on by itself. */
const WAIT_MS = 20_000;

/** Pickers give entity references, and people type plain names. */
export const nameOf = (nameOrRef: string) => nameOrRef.slice(nameOrRef.lastIndexOf('/') + 1);

/** Whoever runs a template has never seen the document's fields. */
function inFormWords(error: unknown, mounted: (link: string) => string): never {
  if (!(error instanceof AtollApiError) || !error.problems.length) throw error;
  const request = budgetRequestFor(error.problems);
  const offer = request
    ? `Ask for the budget at ${mounted(`/atoll/${budgetFormPath(request.metadata.project, request.spec.clusters)}`)}`
    : [];
  throw new Error([error.problems.map(describeProblem), offer].flat().join('. '));
}

/** Creates a resource, and says how it stands. Running it twice changes nothing. */
export async function submitResource(
  hub: AtollClient,
  kind: KindSummary,
  body: unknown,
  { isDryRun, logger }: { isDryRun?: boolean; logger: LoggerService },
  mounted = (link: string) => link,
): Promise<string> {
  const { resource, warnings = [] } = await hub
    .create(kind, body, { dryRun: isDryRun })
    .catch((error: unknown) => inFormWords(error, mounted));
  const settled = isDryRun ? undefined : await waitUntilSettled(hub, kind, resource, WAIT_MS);
  const state = settled ? (readyCondition(settled)?.message ?? '') : 'Accepted in a dry run';
  const summary = `${resource.metadata.name}: ${state}`;
  const lines = [summary, ...warnings.filter(warning => !state.includes(warning))];
  for (const line of lines) logger.info(line);
  return lines.join('\n\n');
}
