import { CALLERS_ANNOTATION, CLUSTERS_ANNOTATION } from '@atoll/backstage-plugin-atoll-common';
import { Entity, getCompoundEntityRef, parseEntityRef } from '@backstage/catalog-model';
import { CatalogProcessor, CatalogProcessorEmit } from '@backstage/plugin-catalog-node';
import { emitDependency } from './emitDependency';

/** Relates a project to its clusters and to the services that it may call, since a System has no `dependsOn` of its own. */
export class ProjectRelationsProcessor implements CatalogProcessor {
  getProcessorName(): string {
    return 'AtollProjectRelationsProcessor';
  }

  async postProcessEntity(entity: Entity, _: unknown, emit: CatalogProcessorEmit): Promise<Entity> {
    for (const ref of entity.metadata.annotations?.[CLUSTERS_ANNOTATION]?.split(',') ?? []) {
      emitDependency(emit, getCompoundEntityRef(entity), parseEntityRef(ref));
    }
    for (const ref of entity.metadata.annotations?.[CALLERS_ANNOTATION]?.split(',') ?? []) {
      emitDependency(emit, parseEntityRef(ref), getCompoundEntityRef(entity));
    }
    return entity;
  }
}
