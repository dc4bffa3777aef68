import { Resource } from '@atoll/backstage-plugin-atoll-common';
import { createTwoFilesPatch, OMIT_HEADERS } from 'diff';
import { stringify } from 'yaml';
import { intentOf } from './intentOf';

function textOf(resource?: Resource): string {
  if (!resource) return '';
  const intent = intentOf(resource);
  const metadata = { ...intent.metadata, source: resource.metadata.source };
  return stringify(
    { ...intent, metadata },
    { sortMapEntries: true, aliasDuplicateObjects: false, lineWidth: 0 },
  );
}

/** A unified diff of what people wrote, or nothing if that is the same. One side may be missing. */
export function formatDiff(
  { kind, metadata: { project, name } }: Resource,
  { live, wanted, fate }: { live?: Resource; wanted?: Resource; fate: string },
): string | undefined {
  const [before, after] = [textOf(live), textOf(wanted)];
  if (before === after) return undefined;
  const path = [kind.toLowerCase(), project ?? [], name].flat().join('/');
  const hunks = createTwoFilesPatch(path, path, before, after, '', '', {
    headerOptions: OMIT_HEADERS,
  });
  return `--- ${path}\n+++ ${path} (${fate})\n${hunks.trimEnd()}`;
}
