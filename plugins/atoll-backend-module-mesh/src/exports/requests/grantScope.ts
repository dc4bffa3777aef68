import { ExportGrant, ExportRequest } from '@atoll/backstage-plugin-atoll-common';

type Asked = ExportRequest['spec'];
type Granted = ExportGrant['spec'];

export const endOf = ({ expiresAt }: { expiresAt?: string }) =>
  expiresAt ? Date.parse(expiresAt) : Infinity;

/** Whether a grant allows all that is asked, leaving aside the Service's ports and selector. */
export function allowsAll(granted: Granted, asked: Asked): boolean {
  const { consumers } = granted;
  return (
    asked.clusters.every(cluster => granted.sources.some(source => source.cluster === cluster)) &&
    (!consumers || (asked.consumers?.every(each => consumers.includes(each)) ?? false)) &&
    endOf(asked) <= endOf(granted)
  );
}

/** What is both granted and still asked for, or nothing if that is empty or over. */
export function narrowedTo(asked: Asked, granted: Granted, now: number): Granted | undefined {
  const narrowed = {
    ...granted,
    sources: granted.sources.filter(source => asked.clusters.includes(source.cluster)),
    consumers:
      granted.consumers?.filter(each => asked.consumers?.includes(each) ?? true) ?? asked.consumers,
    expiresAt: (endOf(asked) < endOf(granted) ? asked : granted).expiresAt,
  };
  return narrowed.sources.length && narrowed.consumers?.length !== 0 && endOf(narrowed) > now
    ? narrowed
    : undefined;
}
