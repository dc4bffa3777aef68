import { NotAllowedError } from '@backstage/errors';
import { ErrorRequestHandler, Request } from 'express';
import { AccessDenied } from '../access/Access';
import { AccessResolver } from '../access/AccessResolver';
import { keyColumns, RefusalRow } from '../store/rows';
import { Store } from '../store/Store';
import { Audit } from './auditTo';

const WINDOW_MS = 60_000;
const MAX_PER_CALLER = 60;

/** Records each refusal of access. In a minute, a caller's repeats count once, and 60 are kept. */
export function recordRefusals({
  store,
  access,
  audit,
}: {
  store: Store;
  access: AccessResolver;
  audit: Audit;
}): ErrorRequestHandler {
  const seen = new Map<string, Set<string>>();
  let windowEnd = 0;

  async function record(error: NotAllowedError, request: Request) {
    const { principal } = await access.authenticate(request);
    const actor =
      principal.type === 'user' ? principal.userEntityRef : `service:${principal.subject}`;
    const target = error instanceof AccessDenied ? error.target : { kind: '', name: '' };
    const detail = error.message.replace(/\p{Cc}/gu, ' ').slice(0, 1000);
    if (Date.now() > windowEnd) {
      seen.clear();
      windowEnd = Date.now() + WINDOW_MS;
    }
    const details = seen.get(actor) ?? new Set();
    const key = JSON.stringify([target, detail]);
    if (details.has(key) || details.size >= MAX_PER_CALLER) return;
    seen.set(actor, details.add(key));

    const facts = { actor, detail, time: new Date().toISOString() };
    audit({ ...target, ...facts, verb: 'denied' });
    await store.db<RefusalRow>('refusals').insert({ ...keyColumns(target.kind, target), ...facts });
  }

  return (error: unknown, request, _response, next) => {
    if (!(error instanceof NotAllowedError)) return next(error);
    record(error, request).then(() => next(error), next);
  };
}
