import { destination, pino, stdTimeFunctions } from 'pino';

export const log = pino(
  { base: null, timestamp: stdTimeFunctions.isoTime, formatters: { level: level => ({ level }) } },
  destination({ sync: true }),
);
