import { CLUSTERS_ANNOTATION } from '@atoll/backstage-plugin-atoll-common';
import {
  Entity,
  getCompoundEntityRef,
  parseEntityRef,
  RELATION_DEPENDENCY_OF,
  RELATION_DEPENDS_ON,
} from '@backstage/catalog-model';
import {
  CatalogProcessor,
  CatalogProcessorEmit,
  processingResult,
} from '@backstage/plugin-catalog-node';

/** Relates a project to its clusters, since a System has no `dependsOn` of its own. */
export class ProjectClustersProcessor implements CatalogProcessor {
  getProcessorName(): string {
    return 'AtollProjectClustersProcessor';
  }

  async postProcessEntity(entity: Entity, _: unknown, emit: CatalogProcessorEmit): Promise<Entity> {
    const project = getCompoundEntityRef(entity);
    for (const ref of entity.metadata.annotations?.[CLUSTERS_ANNOTATION]?.split(',') ?? []) {
      const cluster = parseEntityRef(ref);
      emit(
        processingResult.relation({ type: RELATION_DEPENDS_ON, source: project, target: cluster }),
      );
      emit(
        processingResult.relation({
          type: RELATION_DEPENDENCY_OF,
          source: cluster,
          target: project,
        }),
      );
    }
    return entity;
  }
}
