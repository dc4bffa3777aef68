import { ClusterSet } from '@atoll/backstage-plugin-atoll-common';

const bySet = ({ spec }: { spec: { clusterSet: string } }) => [spec.clusterSet];

/** Selects a set's grants, or its exported services. */
export const inSet = ({ metadata }: ClusterSet) => ({ indexBy: bySet, keys: [metadata.name] });
