const NFTABLES = 10;
const [BATCH_BEGIN, BATCH_END] = [16, 17];
const [NEW_TABLE, NEW_SET] = [0, 9].map(type => (NFTABLES << 8) | type);
const REQUEST_TO_CREATE = 0x401;
/** What nft 1.1.3 stores with a set of `type ipv4_addr`, as `--debug=mnl` shows it. */
const USER_DATA = Buffer.from('00040200000003080004040000000100', 'hex');
const SEND = `import socket, sys
socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, 12).send(bytes.fromhex(sys.argv[1]))`;

const halves = (...numbers) => Buffer.from(new Uint16Array(numbers).buffer);
const text = value => Buffer.from(`${value}\0`);
const number = value => Buffer.from([0, 0, 0, value]);

function message(type, attributes = {}) {
  const body = Object.entries(attributes).flatMap(([key, value]) => [
    halves(4 + value.length, Number(key)),
    value,
    Buffer.alloc(-value.length & 3),
  ]);
  const payload = Buffer.concat([Buffer.from([2, 0, 0, NFTABLES]), ...body]);
  const header = halves(16 + payload.length, 0, type, REQUEST_TO_CREATE, 0, 0, 0, 0);
  return Buffer.concat([header, payload]);
}

/** A stand-in for a newer nft on the node, which Debian 12 lacks: it makes that table with a set. */
export function makeNewerSet(cluster, node, table) {
  const set = { 1: text(table), 2: text('s'), 4: number(7), 5: number(4), 10: number(1) };
  const batch = Buffer.concat([
    message(BATCH_BEGIN),
    message(NEW_TABLE, { 1: text(table) }),
    message(NEW_SET, { ...set, 13: USER_DATA }),
    message(BATCH_END),
  ]);
  return cluster.exec(node, ['python3', '-c', SEND, batch.toString('hex')]);
}
