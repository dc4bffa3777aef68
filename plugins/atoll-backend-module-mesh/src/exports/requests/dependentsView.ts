import {
  ExportRequest,
  exportedServiceName,
  KIND_ANNOTATION,
  NAME_ANNOTATION,
} from '@atoll/backstage-plugin-atoll-common';
import { ResourceView } from '@atoll/backstage-plugin-atoll-node';
import { CatalogService } from '@backstage/plugin-catalog-node';

/** The catalog entities that depend on a request's service. */
export const dependentsView = (
  catalog: CatalogService,
): ResourceView<ExportRequest['spec'], ExportRequest['status']> => ({
  async read({ spec, status }, { credentials }) {
    const filter = {
      [`metadata.annotations.${KIND_ANNOTATION}`]: 'ExportedService',
      [`metadata.annotations.${NAME_ANNOTATION}`]: exportedServiceName({
        ...spec,
        clusterSet: status.clusterSet ?? '',
      }),
    };
    const { items } = await catalog.getEntities({ filter, fields: ['relations'] }, { credentials });
    const relations = items.flatMap(entity => entity.relations ?? []);
    return {
      items: relations.filter(each => each.type === 'dependencyOf').map(each => each.targetRef),
    };
  },
});
