import { historyCells, HistoryEntry } from '@atoll/backstage-plugin-atoll-common';
import { Note } from '../layout/boxes';
import { lines } from '../layout/Facts';
import { When } from '../layout/When';
import { shortRef } from '../resources/formatting';

const MAX_LINES = 4;
const MAX_LENGTH = 200;

function detailOf(entry: HistoryEntry) {
  const { detail } = historyCells(entry);
  const shown = detail
    .slice(0, MAX_LINES)
    .map(line => (line.length > MAX_LENGTH ? `${line.slice(0, MAX_LENGTH)}…` : line));
  return lines(
    detail.length > MAX_LINES ? [...shown, `and ${detail.length - MAX_LINES} more`] : shown,
  );
}

export const entryKey = ({ revision, time, detail }: HistoryEntry) =>
  `${revision ?? `${time} ${detail}`}`;

/** @param subjectOf Names the resource, where the entries are of several. */
export const historyColumns = (subjectOf?: (entry: HistoryEntry) => string) => [
  {
    label: 'When',
    sort: 'time',
    cell: ({ time, actor }: HistoryEntry) => (
      <>
        <When time={time} />
        <Note>by {shortRef(actor)}</Note>
      </>
    ),
  },
  {
    label: 'Change',
    sort: 'verb',
    width: 3,
    cell: (entry: HistoryEntry) => (
      <>
        {entry.verb} {subjectOf?.(entry)}
        <Note>{detailOf(entry)}</Note>
      </>
    ),
  },
];
