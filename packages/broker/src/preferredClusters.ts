import { PREFER_ANNOTATION } from './names';

/** The clusters that a ServiceExport's annotation names, in order, however they are spelt and parted. */
export const preferredClusters = (annotations?: Record<string, string>): string[] => [
  ...new Set(annotations?.[PREFER_ANNOTATION]?.toLowerCase().match(/[^\s,]+/g)),
];
