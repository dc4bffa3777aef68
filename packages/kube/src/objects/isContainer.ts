/** An array or an object with fields. A date has none, and JSON holds it as text. */
export const isContainer = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !(value instanceof Date);
