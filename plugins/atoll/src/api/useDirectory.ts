import {
  KIND_ANNOTATION,
  KindSummary,
  NAME_ANNOTATION,
} from '@atoll/backstage-plugin-atoll-common';
import { useApi } from '@backstage/core-plugin-api';
import { catalogApiRef } from '@backstage/plugin-catalog-react';
import { useQuery } from '@tanstack/react-query';

/** The names of a kind's resources as the catalog lists them, also of those that the caller has no role for. */
export function useDirectory({ kind }: KindSummary) {
  const catalog = useApi(catalogApiRef);
  return useQuery({
    queryKey: [kind, 'directory'],
    async queryFn() {
      const facet = `metadata.annotations.${NAME_ANNOTATION}`;
      const filter = { [`metadata.annotations.${KIND_ANNOTATION}`]: kind };
      const { facets } = await catalog.getEntityFacets({ filter, facets: [facet] });
      return (facets[facet] ?? []).map(each => each.value).sort();
    },
  });
}
