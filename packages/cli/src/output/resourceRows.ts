import {
  atollKinds,
  Cells,
  isReady,
  KindSummary,
  readyCondition,
  Resource,
} from '@atoll/backstage-plugin-atoll-common';

const UNITS = [
  ['d', 86_400],
  ['h', 3_600],
  ['m', 60],
] as const;
const MAX_LISTED = 4;

/** Such as `90s` or `3d`. */
export function ageOf(time: string): string {
  const seconds = Math.max((Date.now() - Date.parse(time)) / 1000, 0);
  const [unit, size] = UNITS.find(([, each]) => seconds >= 2 * each) ?? ['s', 1];
  return `${Math.floor(seconds / size)}${unit}`;
}

function show(cell: Cells[string]): string {
  const all = [cell ?? []].flat();
  const rest = all.length > MAX_LISTED ? [`+${all.length - MAX_LISTED}`] : [];
  return [...all.slice(0, MAX_LISTED), ...rest].join() || '-';
}

/** By heading. A kind of an adopter's has only the columns that all have. */
export function resourceRow(
  { kind, scope }: KindSummary,
  resource: Resource,
): Record<string, string> {
  const { reason = '', message = '' } = readyCondition(resource) ?? {};
  const { project, name, creationTimestamp } = resource.metadata;
  const own = atollKinds.find(each => each.kind === kind)?.summarize?.(resource) ?? {};
  return {
    ...(scope === 'project' && { PROJECT: project }),
    NAME: name,
    READY: isReady(resource) ? 'yes' : 'no',
    REASON: reason,
    ...Object.fromEntries(
      Object.entries(own).map(([key, cell]) => [
        key.replace(/[A-Z]/g, '-$&').toUpperCase(),
        show(cell),
      ]),
    ),
    AGE: ageOf(creationTimestamp),
    MESSAGE: message,
  };
}

export const withHeading = (rows: Record<string, string>[]) => [
  Object.keys(rows[0] ?? {}),
  ...rows.map(row => Object.values(row)),
];
