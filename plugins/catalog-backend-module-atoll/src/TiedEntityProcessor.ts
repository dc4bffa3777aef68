import { Entity, stringifyEntityRef } from '@backstage/catalog-model';
import { CatalogProcessor } from '@backstage/plugin-catalog-node';

/** Gives an adopter's own entity the annotations of the cluster or project that is tied to it. */
export class TiedEntityProcessor implements CatalogProcessor {
  constructor(private readonly standInFor: (ref: string) => Entity | undefined) {}

  getProcessorName(): string {
    return 'AtollTiedEntityProcessor';
  }

  async preProcessEntity(entity: Entity): Promise<Entity> {
    const added = this.standInFor(stringifyEntityRef(entity))?.metadata.annotations;
    if (!added) return entity;
    // What the entity has, its location above all, stays.
    const annotations = { ...added, ...entity.metadata.annotations };
    return { ...entity, metadata: { ...entity.metadata, annotations } };
  }
}
