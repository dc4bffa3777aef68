import { Resource } from '@atoll/backstage-plugin-atoll-common';

/** The word for what a deletion does to a resource. */
export const fateOf = ({ metadata }: Resource) =>
  metadata.deletionMode === 'release' ? 'released' : 'deleted';
