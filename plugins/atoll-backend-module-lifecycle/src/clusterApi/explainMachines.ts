import { groupBy, sortBy, uniq } from 'lodash';
import { Machine } from './clusterApiTypes';
import { wordsOf } from './conditions';

const MAX_REASONS = 3;
const MAX_LENGTH = 500;
/** These only follow from another reason, of this machine or of the control plane's. */
const KNOCK_ON =
  /^Waiting for (Cluster control plane to be initialized|\w+ to report spec\.providerID)|^Condition not yet reported/;

/** The items of a condition's nested list, without the names of the conditions that they come from. */
function causesIn(message: string): string[] {
  const items = message.split('\n').map(line => line.replace(/^\s*\* [\w. ]+:( |$)/, '').trim());
  return uniq(items.filter(item => item && !KNOCK_ON.test(item)));
}

function reasonOf({ status }: Machine): string | undefined {
  const condition = (type: string) => status?.conditions?.find(each => each.type === type);
  const [deleting, ready] = [condition('Deleting'), condition('Ready')];
  if (deleting?.status === 'True') return wordsOf(deleting) ?? 'Being deleted';
  if (!ready || ready.status === 'True') return undefined;
  return ready.message ? causesIn(ready.message).join('; ') : ready.reason;
}

/** Why machines are not ready or not gone, in their own words. Each reason names its oldest machine. */
export function explainMachines(machines: Machine[]): string[] {
  const stuck = sortBy(machines, ['metadata.creationTimestamp', 'metadata.name']).filter(reasonOf);
  return Object.entries(groupBy(stuck, reasonOf))
    .slice(0, MAX_REASONS)
    .map(([reason, [oldest, ...others]]) => {
      const more = others.length ? ` and ${others.length} more` : '';
      return `Machine ${oldest?.metadata.name}${more}: ${reason.slice(0, MAX_LENGTH)}`;
    });
}
