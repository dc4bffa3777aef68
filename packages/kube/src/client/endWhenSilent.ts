import { Http2Session } from 'node:http2';

const CHECK_INTERVAL_MS = 8_000;

/** A partition sends no reset, so only an unanswered ping shows that the peer is gone. */
export function endWhenSilent(session: Http2Session): void {
  let answered = false;
  session.once('remoteSettings', () => (answered = true));
  const timer = setInterval(() => {
    if (!answered) return session.destroy(new Error('no answer in time'));
    answered = false;
    if (!session.destroyed) session.ping(error => (answered = !error));
  }, CHECK_INTERVAL_MS).unref();
  session.once('close', () => clearInterval(timer));
}
