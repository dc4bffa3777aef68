import { Resource, ResourceKind, ResourceName } from '@atoll/backstage-plugin-atoll-common';
import { Text } from '@backstage/ui';
import { ReactNode } from 'react';
import { useResource, useVerbs } from '../api/queries';
import { Action, Actions } from '../layout/Actions';
import { Note, Row, Spread } from '../layout/boxes';
import { Loaded } from '../layout/Loaded';
import { CatalogLink } from './CatalogLink';
import { ReadyState } from './ReadyState';

export interface DetailProps extends ResourceName {
  /** In an entity's tab, whose page has a title of its own. */
  isEmbedded?: boolean;
  /** Stands above the title, in place of the links. */
  caption?: string;
}

interface ResourceDetailProps<Spec, Status> extends DetailProps {
  kind: ResourceKind<Spec, Status>;
  /** Links to the pages above it. */
  above: ReactNode;
  titleOf?(resource: Resource<Spec, Status>): string;
  actionsOf?(resource: Resource<Spec, Status>, verbs: string[]): (Action | false | undefined)[];
  children(resource: Resource<Spec, Status>, verbs: string[]): ReactNode;
}

/** The page of one resource: its state and actions, and then `children`. */
export function ResourceDetail<Spec, Status>({
  kind,
  above,
  caption,
  isEmbedded,
  titleOf,
  actionsOf,
  children,
  ...name
}: ResourceDetailProps<Spec, Status>) {
  const query = useResource(kind, name);
  const verbs = useVerbs(kind, name);
  return (
    <>
      {!isEmbedded && (
        <div>
          <Note>{caption ?? above}</Note>
          <Text
            as="h2"
            variant="title-small"
            weight="bold"
            style={{ overflowWrap: 'anywhere', marginTop: 4 }}
          >
            {(query.data && titleOf?.(query.data)) ?? name.name}
          </Text>
        </div>
      )}
      <Loaded query={query}>
        {resource => (
          <>
            <Spread>
              <div role="status" style={{ flex: '1 1 240px' }}>
                <ReadyState resource={resource} />
              </div>
              <Row>
                {!isEmbedded && <CatalogLink resource={resource} />}
                <Actions actions={actionsOf?.(resource, verbs) ?? []} />
              </Row>
            </Spread>
            {children(resource, verbs)}
          </>
        )}
      </Loaded>
    </>
  );
}
