import {
  CONSUMES_ANNOTATION,
  declaredServices,
  PROVIDES_ANNOTATION,
} from '@atoll/backstage-plugin-atoll-common';
import {
  Entity,
  getCompoundEntityRef,
  parseEntityRef,
  stringifyEntityRef,
} from '@backstage/catalog-model';
import { CatalogProcessor, CatalogProcessorEmit } from '@backstage/plugin-catalog-node';
import { emitDependency } from './emitDependency';

/** Relates an entity to the exported services that it says it provides or consumes. */
export class ServiceUseProcessor implements CatalogProcessor {
  constructor(private readonly servicesNamed: (dnsName: string, asker: string) => string[]) {}

  getProcessorName(): string {
    return 'AtollServiceUseProcessor';
  }

  async postProcessEntity(entity: Entity, _: unknown, emit: CatalogProcessorEmit): Promise<Entity> {
    const self = getCompoundEntityRef(entity);
    const declared = (annotation: string) =>
      declaredServices(entity.metadata.annotations, annotation).flatMap(name =>
        this.servicesNamed(name, stringifyEntityRef(entity)).map(ref => parseEntityRef(ref)),
      );
    for (const service of declared(CONSUMES_ANNOTATION)) emitDependency(emit, self, service);
    for (const service of declared(PROVIDES_ANNOTATION)) emitDependency(emit, service, self);
    return entity;
  }
}
