import {
  CONSUMES_ANNOTATION,
  declaredServices,
  DNS_NAME_ANNOTATION,
  exportedServiceKind,
  NAME_ANNOTATION,
  PORTS_ANNOTATION,
  PROVIDES_ANNOTATION,
} from '@atoll/backstage-plugin-atoll-common';
import { Entity } from '@backstage/catalog-model';
import { useApi } from '@backstage/core-plugin-api';
import { catalogApiRef, useEntity, useEntityRefLink } from '@backstage/plugin-catalog-react';
import { Link } from '@backstage/ui';
import { useQuery } from '@tanstack/react-query';
import { Fragment, ReactNode } from 'react';
import { MyAccess } from '../access/MyAccess';
import { useResource } from '../api/queries';
import { List, Note, Panel, Stack } from '../layout/boxes';
import { atDots, CopyableText } from '../layout/CopyableText';
import { Frame } from '../layout/Frame';
import { Loaded } from '../layout/Loaded';
import { Status } from '../layout/Status';
import { ReadyState } from '../resources/ReadyState';
import { ServiceDetail } from '../services/ServiceDetail';

interface Use {
  verb: string;
  dnsName: string;
  /** One for each cluster set that has the name. */
  entities: Entity[];
}

const nameOf = ({ metadata }: Entity) => metadata.annotations?.[NAME_ANNOTATION] ?? '';

/** From the catalog, so that people with no role see the names and ports too. */
function Uses({ children }: { children: (uses: Use[]) => ReactNode }) {
  const catalog = useApi(catalogApiRef);
  const { annotations = {} } = useEntity().entity.metadata;
  const query = useQuery({
    queryKey: [exportedServiceKind.kind, 'uses', annotations],
    refetchInterval: 10_000,
    async queryFn() {
      const declared = Object.entries({
        Provides: PROVIDES_ANNOTATION,
        Consumes: CONSUMES_ANNOTATION,
      }).flatMap(([verb, key]) =>
        declaredServices(annotations, key).map(dnsName => ({ verb, dnsName })),
      );
      if (!declared.length) return [];
      const { items } = await catalog.getEntities({
        filter: {
          [`metadata.annotations.${DNS_NAME_ANNOTATION}`]: declared.map(each => each.dnsName),
        },
      });
      return declared.map(use => ({
        ...use,
        entities: items.filter(
          ({ metadata }) => metadata.annotations?.[DNS_NAME_ANNOTATION] === use.dnsName,
        ),
      }));
    },
  });
  return <Loaded query={query}>{children}</Loaded>;
}

function State({ entity, verb }: { entity: Entity; verb: string }) {
  const { system } = useEntity().entity.spec ?? {};
  const project = typeof system === 'string' ? system.replace(/.*[:/]/, '') : undefined;
  const { data, error } = useResource(exportedServiceKind, { name: nameOf(entity) });
  return (
    <Stack>
      <Note>{entity.metadata.annotations?.[PORTS_ANNOTATION]}</Note>
      {data && !error && <ReadyState resource={data} />}
      <Note>
        {verb === 'Consumes' &&
          !project &&
          'This entity names no project in spec.system, so here is each of yours.'}
      </Note>
      {verb === 'Consumes' && <MyAccess name={nameOf(entity)} project={project} />}
    </Stack>
  );
}

function UseList({ uses }: { uses: Use[] }) {
  const linkTo = useEntityRefLink();
  return (
    <List>
      {uses.map(({ verb, dnsName, entities }) => (
        <li key={`${verb} ${dnsName}`}>
          <Note>{verb}</Note>
          <CopyableText text={dnsName}>
            {entities[0] && <Link href={linkTo(entities[0])}>{atDots(dnsName)}</Link>}
          </CopyableText>
          {entities.map(entity => (
            <State key={nameOf(entity)} entity={entity} verb={verb} />
          ))}
          {!entities.length && <Status tone="warning">Not exported</Status>}
        </li>
      ))}
    </List>
  );
}

export const ServicesCard = () => (
  <Frame>
    <Panel title="Services across clusters">
      <Uses>{uses => <UseList uses={uses} />}</Uses>
    </Panel>
  </Frame>
);

export const ServicesTab = () => (
  <Frame>
    <Uses>
      {uses =>
        uses.map(use => (
          <Fragment key={`${use.verb} ${use.dnsName}`}>
            {use.entities.map(entity => (
              <Stack key={nameOf(entity)}>
                <ServiceDetail name={nameOf(entity)} caption={use.verb} />
              </Stack>
            ))}
            {!use.entities.length && <UseList uses={[use]} />}
          </Fragment>
        ))
      }
    </Uses>
  </Frame>
);
