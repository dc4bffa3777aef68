import {
  NamespaceContents,
  ProjectNamespace,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { useView } from '../api/queries';
import { Facts } from '../layout/Facts';
import { Loaded } from '../layout/Loaded';

const MAX_NAMED = 20;

function inWords({ objects = [], problem }: NamespaceContents['items'][number]): string {
  if (problem) return `What runs there is not known: ${problem}`;
  const more = objects.length > MAX_NAMED ? `, and ${objects.length - MAX_NAMED} more` : '';
  return objects.slice(0, MAX_NAMED).join(', ') + more || 'No workload and no volume claim';
}

/** The workloads and volume claims in a namespace, on each cluster. */
export const Contents = ({ namespace }: { namespace: ProjectNamespace }) => (
  <Loaded query={useView<NamespaceContents>(projectNamespaceKind, namespace.metadata, 'contents')}>
    {({ items }) => (
      <Facts facts={Object.fromEntries(items.map(each => [`On ${each.cluster}`, inWords(each)]))} />
    )}
  </Loaded>
);
