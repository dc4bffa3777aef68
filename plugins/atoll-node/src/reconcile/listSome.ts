const MAX_NAMED = 10;

/** The first few, for a message. */
export function listSome(items: string[]): string {
  const others = items.length - MAX_NAMED;
  return `${items.slice(0, MAX_NAMED).join('; ')}${others > 0 ? `; and ${others} more` : ''}`;
}
