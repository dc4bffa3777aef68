import {
  KIND_ANNOTATION,
  NAME_ANNOTATION,
  PROJECT_ANNOTATION,
  Resource,
} from '@atoll/backstage-plugin-atoll-common';
import { useApi } from '@backstage/core-plugin-api';
import { catalogApiRef, useEntityRefLink } from '@backstage/plugin-catalog-react';
import { ButtonLink } from '@backstage/ui';
import { useQuery } from '@tanstack/react-query';

/** To a resource's entity, which may be the adopter's own and have any name. */
export function CatalogLink({ resource: { kind, metadata } }: { resource: Resource }) {
  const catalog = useApi(catalogApiRef);
  const linkTo = useEntityRefLink();
  const marks = {
    [KIND_ANNOTATION]: kind,
    [NAME_ANNOTATION]: metadata.name,
    [PROJECT_ANNOTATION]: metadata.project,
  };
  const filter = Object.fromEntries(
    Object.entries(marks).flatMap(([key, value]) =>
      value ? [[`metadata.annotations.${key}`, value]] : [],
    ),
  );
  const entity = useQuery({
    queryKey: ['entity', filter],
    queryFn: () =>
      catalog.getEntities({ filter, fields: ['kind', 'metadata.namespace', 'metadata.name'] }),
  }).data?.items[0];
  return (
    entity && (
      <ButtonLink variant="secondary" href={linkTo(entity)}>
        In the catalog
      </ButtonLink>
    )
  );
}
