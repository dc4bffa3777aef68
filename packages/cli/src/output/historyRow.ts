import { historyCells, HistoryEntry } from '@atoll/backstage-plugin-atoll-common';

const MAX_DETAIL_LENGTH = 200;

export function historyRow(entry: HistoryEntry) {
  const { time, actor, verb, detail } = historyCells(entry);
  const text = detail.join('; ');
  return {
    TIME: time,
    BY: actor,
    CHANGE: verb,
    DETAIL: text.length > MAX_DETAIL_LENGTH ? `${text.slice(0, MAX_DETAIL_LENGTH)}...` : text,
  };
}
