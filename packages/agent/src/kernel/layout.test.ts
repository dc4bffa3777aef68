import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { IPSEC_RANGE } from '@atoll/broker';
import { expect, test } from 'vitest';
import { CABLES, DIRECTORIES, ROUTE_TABLES, RULE_PRIORITIES } from './layout';

test.for([
  ['strongswan.conf', `port_nat_t = ${CABLES.ipsec.port}\n`],
  ['strongswan.conf', `routing_table = ${ROUTE_TABLES.ipsec}\n`],
  ['strongswan.conf', `routing_table_prio = ${RULE_PRIORITIES.fromTunnel}\n`],
  ['strongswan.conf', `unix://${DIRECTORIES.untilReboot}/`],
  ['tunnel-device.sh', `run_dir=\${1:-${DIRECTORIES.untilReboot}}`],
  ['tunnel-device.sh', `ip link add ${CABLES.wireguard.device} `],
  ['forget-sessions.sh', `inner=${IPSEC_RANGE}\n`],
])('%s agrees with the layout on %j', ([file, text]) => {
  expect(readFileSync(join(import.meta.dirname, '../../daemons', file), 'utf8')).toContain(text);
});
