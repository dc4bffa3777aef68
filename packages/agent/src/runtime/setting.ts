import { isIPv4 } from 'node:net';
import * as z from 'zod';
import { WIRINGS } from '../discovery/wiring/planWiring';

const text = z.string().min(1);
const port = z.coerce.number().int().min(1).max(65535);

const schemas = {
  ATOLL_CLUSTER: text,
  ATOLL_NAMESPACE: text,
  ATOLL_NODE: text,
  // A dual-stack node has one of each family.
  ATOLL_NODE_ADDRESS: text.transform(list => list.split(',').find(isIPv4)).pipe(z.ipv4()),
  ATOLL_DNS_PORT: port,
  ATOLL_DNS_WIRING: z.enum(WIRINGS).default('auto'),
  ATOLL_PROBE_HOST: z.ipv4().default('0.0.0.0'),
  ATOLL_PROBE_PORT: port,
  ATOLL_METRICS_PORT: port,
};

type Settings = { [Name in keyof typeof schemas]: z.infer<(typeof schemas)[Name]> };

/** Reads one of the environment variables that the chart sets. */
export function setting<Name extends keyof Settings>(name: Name): Settings[Name] {
  const { data, error } = schemas[name].safeParse(process.env[name]);
  if (error) throw new Error(`${name} is missing or wrong: ${error.issues[0]?.message}`);
  return data as Settings[Name];
}
