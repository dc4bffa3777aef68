export const PAUSED_UNTIL_ANNOTATION = 'atoll.dev/paused-until';

/** How much longer a person asked Atoll to leave this alone; 0 when not at all. */
export function pausedForMs(
  object: { metadata: { annotations?: Record<string, string> } },
  now = Date.now(),
): number {
  const until = Date.parse(object.metadata.annotations?.[PAUSED_UNTIL_ANNOTATION] ?? '');
  return until > now ? until - now : 0;
}
