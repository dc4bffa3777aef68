import { CONSUMES_ANNOTATION, PROVIDES_ANNOTATION } from '@atoll/backstage-plugin-atoll-common';
import {
  Entity,
  getCompoundEntityRef,
  parseEntityRef,
  stringifyEntityRef,
} from '@backstage/catalog-model';
import { InputError } from '@backstage/errors';
import { CatalogProcessor, CatalogProcessorEmit } from '@backstage/plugin-catalog-node';
import { emitDependency } from './emitDependency';

const SERVICE = /^([a-z0-9-]+\.[a-z0-9-]+)(?:\.svc\.clusterset\.local\.?)?$/;

/** The DNS names in one of an entity's annotations. */
function servicesIn({ metadata }: Entity, annotation: string): string[] {
  const words =
    metadata.annotations?.[annotation]
      ?.toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean) ?? [];
  return words.map(word => {
    const name = SERVICE.exec(word)?.[1];
    if (!name) throw new InputError(`${annotation}: "${word}" must be <service>.<namespace>`);
    return `${name}.svc.clusterset.local`;
  });
}

/** Relates an entity to the exported services that it says it provides or consumes. */
export class ServiceUseProcessor implements CatalogProcessor {
  constructor(private readonly servicesNamed: (dnsName: string, asker: string) => string[]) {}

  getProcessorName(): string {
    return 'AtollServiceUseProcessor';
  }

  async postProcessEntity(entity: Entity, _: unknown, emit: CatalogProcessorEmit): Promise<Entity> {
    const self = getCompoundEntityRef(entity);
    const declared = (annotation: string) =>
      servicesIn(entity, annotation).flatMap(name =>
        this.servicesNamed(name, stringifyEntityRef(entity)).map(ref => parseEntityRef(ref)),
      );
    for (const service of declared(CONSUMES_ANNOTATION)) emitDependency(emit, self, service);
    for (const service of declared(PROVIDES_ANNOTATION)) emitDependency(emit, service, self);
    return entity;
  }
}
