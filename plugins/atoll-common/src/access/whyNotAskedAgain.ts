import { DecisionRecord } from '../kinds/ExportRequest';
import { Resource } from '../resources/Resource';

/** Says why writing a request unchanged does nothing, if it has been turned down as it stands. */
export function whyNotAskedAgain({
  metadata,
  status: { decision },
}: Resource<unknown, { decision: DecisionRecord }>): string | undefined {
  if (decision?.generation !== metadata.generation || decision.verdict === 'Approved')
    return undefined;
  return `${decision.by} ${decision.verdict.toLowerCase()} this very request. To ask again, change it, if only its reason`;
}
