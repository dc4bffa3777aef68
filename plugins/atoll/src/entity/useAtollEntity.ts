import {
  KIND_ANNOTATION,
  NAME_ANNOTATION,
  PROJECT_ANNOTATION,
} from '@atoll/backstage-plugin-atoll-common';
import { useEntity } from '@backstage/plugin-catalog-react';

/** The resource that the page's entity stands for. */
export function useAtollEntity() {
  const { annotations = {}, name } = useEntity().entity.metadata;
  return {
    annotations,
    kind: annotations[KIND_ANNOTATION] ?? '',
    target: {
      name: annotations[NAME_ANNOTATION] ?? name,
      project: annotations[PROJECT_ANNOTATION],
    },
  };
}
