import { Http2Session } from 'node:http2';
import { patienceFor } from '../connection/patienceFor';

const CHECK_INTERVAL_MS = 8_000;

/** A partition sends no reset, so only an unanswered ping shows that the peer is gone. */
export function endWhenSilent(
  session: Http2Session,
  end = (error: Error) => session.destroy(error),
): void {
  let answered = false;
  let waitsAgain = patienceFor(CHECK_INTERVAL_MS);
  session.once('remoteSettings', () => (answered = true));
  const check = () => {
    // After a GOAWAY, its streams live on, but Node cancels its pings.
    if (session.closed || session.destroyed) return;
    if (!answered) return waitsAgain() ? undefined : end(new Error('no answer in time'));
    answered = false;
    waitsAgain = patienceFor(CHECK_INTERVAL_MS);
    session.ping(error => (answered = !error));
  };
  // A process that has been busy first reads the answers that have come meanwhile.
  const timer = setInterval(() => setImmediate(check), CHECK_INTERVAL_MS).unref();
  session.once('close', () => clearInterval(timer));
}
