import { ExportGrant, ExportRequest } from '@atoll/backstage-plugin-atoll-common';
import { isSame } from '@atoll/kube';

type Asked = ExportRequest['spec'];
type Granted = ExportGrant['spec'];

export const endOf = ({ expiresAt }: { expiresAt?: string }) =>
  expiresAt ? Date.parse(expiresAt) : Infinity;

/** The first of their ends, as it was written. */
export const earliestEnd = (...all: { expiresAt?: string }[]) =>
  all.reduce((first, each) => (endOf(each) < endOf(first) ? each : first)).expiresAt;

/** In these two, a missing list means all. */
const includesAll = (outer?: string[], inner?: string[]) =>
  !outer || (inner?.every(each => outer.includes(each)) ?? false);
const inBoth = (granted?: string[], asked?: string[]) =>
  granted?.filter(each => asked?.includes(each) ?? true) ?? asked;

/** Whether a grant allows all that is asked, leaving aside the Service's ports and selector. */
export function allowsAll(granted: Granted, asked: Asked): boolean {
  return (
    asked.clusters.every(cluster => granted.sources.some(source => source.cluster === cluster)) &&
    includesAll(granted.consumers, asked.consumers) &&
    includesAll(granted.projects, asked.projects) &&
    endOf(asked) <= endOf(granted)
  );
}

/** Whether the `next` grant takes nothing away from the `old`. */
export const keepsAll = (next: Granted, old: Granted) =>
  endOf(next) >= endOf(old) &&
  includesAll(next.consumers, old.consumers) &&
  includesAll(next.projects, old.projects) &&
  old.sources.every(({ cluster, selector, ports }) => {
    const source = next.sources.find(each => each.cluster === cluster);
    return (
      isSame(source?.selector, selector) &&
      ports.every(port => source?.ports.some(each => isSame(each, port)))
    );
  });

/**
 * What is both granted and still asked for, or nothing if that is empty or over. A grant with no project
 * left still applies, since access requests build on it.
 */
export function narrowedTo(asked: Asked, granted: Granted, now: number): Granted | undefined {
  const narrowed = {
    ...granted,
    sources: granted.sources.filter(source => asked.clusters.includes(source.cluster)),
    consumers: inBoth(granted.consumers, asked.consumers),
    projects: inBoth(granted.projects, asked.projects),
    expiresAt: earliestEnd(granted, asked),
  };
  return narrowed.sources.length && narrowed.consumers?.length !== 0 && endOf(narrowed) > now
    ? narrowed
    : undefined;
}
