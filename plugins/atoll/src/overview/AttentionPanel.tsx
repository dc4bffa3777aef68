import { ListQuery, Resource, ResourceKind } from '@atoll/backstage-plugin-atoll-common';
import { ReactNode } from 'react';
import { usePage } from '../api/queries';
import { List, Panel } from '../layout/boxes';
import { Loaded } from '../layout/Loaded';
import { Status } from '../layout/Status';
import { AtollLink } from '../resources/ResourceLink';

const SHOWN = 5;

interface AttentionPanelProps<Spec, Status> {
  title: string;
  kind: ResourceKind<Spec, Status>;
  query: ListQuery;
  /** The page that lists them all. */
  all?: string;
  /** What it says when there is none. Without it, the panel then stays away. */
  allClear?: string;
  children(resource: Resource<Spec, Status>): ReactNode;
}

/** The first few resources that need someone. */
export function AttentionPanel<Spec, Status>({
  title,
  kind,
  query,
  all,
  allClear,
  children,
}: AttentionPanelProps<Spec, Status>) {
  const page = usePage(kind, { ...query, limit: SHOWN });
  const total = page.data?.total ?? 0;
  if (!allClear && !total) return null;
  return (
    <Panel
      title={title}
      action={
        all &&
        total > 0 && (
          <AtollLink to={all}>{total > SHOWN ? `All ${total}` : 'Open the list'}</AtollLink>
        )
      }
    >
      <Loaded query={page}>
        {({ items }) =>
          total ? (
            <List>
              {items.map(item => (
                <li key={item.metadata.uid}>{children(item)}</li>
              ))}
            </List>
          ) : (
            <Status tone="good">{allClear}</Status>
          )
        }
      </Loaded>
    </Panel>
  );
}
