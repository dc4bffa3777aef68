import type { Answer } from 'dns-packet';

export const ZONE = 'clusterset.local';
export const TTL_SECONDS = 5;
// Short, so that a name that was asked for before its approval resolves soon after it.
const NEGATIVE_TTL_SECONDS = 1;

export const SOA: Answer = {
  type: 'SOA',
  name: ZONE,
  ttl: NEGATIVE_TTL_SECONDS,
  data: {
    mname: `ns.dns.${ZONE}`,
    rname: `hostmaster.${ZONE}`,
    serial: 1,
    refresh: 7200,
    retry: 1800,
    expire: 86400,
    minimum: NEGATIVE_TTL_SECONDS,
  },
};
