import {
  CONSUMES_ANNOTATION,
  KIND_ANNOTATION,
  PROVIDES_ANNOTATION,
} from '@atoll/backstage-plugin-atoll-common';
import { Entity } from '@backstage/catalog-model';

/** Whether it stands for one of Atoll's resources. Its type says nothing: anyone may write a `kubernetes-cluster`. */
export const isAtollEntity = ({ metadata }: Entity) =>
  Boolean(metadata.annotations?.[KIND_ANNOTATION]);

/** Whether it says that it provides or consumes an exported service. */
export const usesAtollServices = ({ metadata }: Entity) =>
  [PROVIDES_ANNOTATION, CONSUMES_ANNOTATION].some(key => metadata.annotations?.[key]?.trim());
