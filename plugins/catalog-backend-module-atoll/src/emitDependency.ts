import {
  CompoundEntityRef,
  RELATION_DEPENDENCY_OF,
  RELATION_DEPENDS_ON,
} from '@backstage/catalog-model';
import { CatalogProcessorEmit, processingResult } from '@backstage/plugin-catalog-node';

/** `source` depends on `target`, as each of them shows it. */
export function emitDependency(
  emit: CatalogProcessorEmit,
  source: CompoundEntityRef,
  target: CompoundEntityRef,
): void {
  emit(processingResult.relation({ type: RELATION_DEPENDS_ON, source, target }));
  emit(processingResult.relation({ type: RELATION_DEPENDENCY_OF, source: target, target: source }));
}
