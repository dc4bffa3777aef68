import { labelValue, qualifiedName } from './fields';

const MAX_EXPORTED_KEYS = 64;
const MAX_ANNOTATION_BYTES = 2048;

type Entries = Record<string, string>;

// These steer Atoll itself: with them, an exporter could pause or disown another cluster's import.
const RESERVED = /(^|\.)atoll\.dev\//;

function screen(entries: Entries = {}, isValue: (value: string) => boolean) {
  const kept = Object.entries(entries)
    .filter(([key]) => qualifiedName.safeParse(key).success && !RESERVED.test(key))
    .filter(([, value]) => isValue(value))
    .toSorted(([a], [b]) => (a < b ? -1 : 1))
    .slice(0, MAX_EXPORTED_KEYS);
  return kept.length ? Object.fromEntries(kept) : undefined;
}

/** The labels that a ServiceImport may carry. A bad one would block the whole import. */
export const exportableLabels = (labels?: Entries) =>
  screen(labels, value => labelValue.safeParse(value).success);

export const exportableAnnotations = (annotations?: Entries) =>
  screen(annotations, value => Buffer.byteLength(value) <= MAX_ANNOTATION_BYTES);
