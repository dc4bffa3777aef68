import { changedFields, HistoryEntry } from '@atoll/backstage-plugin-atoll-common';
import { messageOf } from '@atoll/kube';
import { AuditorService, LoggerService } from '@backstage/backend-plugin-api';
import { NotAllowedError } from '@backstage/errors';
import { JsonObject } from '@backstage/types';

export type Audit = (entry: HistoryEntry) => void;

/** Copies history entries to Backstage's auditor. The database has them already. */
export function auditTo(auditor: AuditorService, logger: LoggerService): Audit {
  async function send({ before, after, ...entry }: HistoryEntry) {
    // A chart's values may contain secrets, and the auditor writes to the log.
    const changes = changedFields(before, after).map(change =>
      change.field.startsWith('spec.values') ? { field: change.field } : change,
    );
    const isRefusal = entry.verb === 'denied';
    const event = await auditor.createEvent({
      eventId: isRefusal ? 'access-denied' : 'resource-change',
      severityLevel: 'medium',
      meta: JSON.parse(JSON.stringify({ ...entry, changes })) as JsonObject,
    });
    await (isRefusal ? event.fail({ error: new NotAllowedError(entry.detail) }) : event.success());
  }
  return entry =>
    void send(entry).catch((error: unknown) =>
      logger.warn(`Cannot write an audit event: ${messageOf(error)}`),
    );
}
