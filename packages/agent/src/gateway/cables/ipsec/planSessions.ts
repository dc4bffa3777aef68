import { Session } from './parseSessions';

/** The two sides wait unlike times, since sessions that start at once may replace each other. */
const RETRY_MS = { first: 2_000, second: 5_000 };
// Until the probes can have shown that a new session works.
const YOUNG_SECONDS = 2;

export interface SessionPeer {
  name: string;
  endpoint: string;
  mayStay: boolean;
  isDown: boolean;
  goesFirst: boolean;
  /** Since this side last dialled it at that endpoint. */
  dialledMsAgo: number;
}

/** The newest that carries packets. */
export const workingSession = (sessions: Session[] = []): Session | undefined =>
  sessions.filter(each => each.keyAgeSeconds !== undefined).sort((a, b) => b.id - a.id)[0];

function needsSession({ endpoint, mayStay, isDown }: SessionPeer, working?: Session): boolean {
  if (!working) return true;
  if (isDown) return (working.keyAgeSeconds ?? 0) >= YOUNG_SECONDS;
  return !mayStay && working.endpoint !== endpoint;
}

/**
 * Which sessions to end, and which peers to dial. A session whose peer is silent stays until a new one
 * replaces it, since it works at once when the way is back. A call that is no longer needed ends, since
 * its late answer would replace a session that works.
 */
export function planSessions(peers: SessionPeer[], sessions: Session[]) {
  const byName = Map.groupBy(sessions, each => each.name);
  const needy = peers.filter(peer => needsSession(peer, workingSession(byName.get(peer.name))));
  const isDue = (peer: SessionPeer) =>
    peer.dialledMsAgo >= RETRY_MS[peer.goesFirst ? 'first' : 'second'];
  const wanted = new Set(peers.map(peer => peer.name));
  const awaited = new Set(needy.filter(peer => !isDue(peer)).map(peer => peer.name));
  // What a caller has begun has no true name until it has proved its key, and ends by itself.
  const end = sessions
    .filter(each => each.isEstablished || each.isInitiator)
    .filter(({ name, isInitiator, keyAgeSeconds }) =>
      wanted.has(name) ? isInitiator && keyAgeSeconds === undefined && !awaited.has(name) : true,
    );
  return { dial: needy.filter(isDue), end };
}
