/** A shell script, and the file that gets its output. */
export interface NodeCommand {
  file: string;
  script: string;
}

const ifInstalled = (program: string, script = program) =>
  `if command -v ${program} >/dev/null; then ${script}; else echo '# The image has no ${program}'; fi`;

export const NETWORK_COMMANDS: NodeCommand[] = [
  { file: 'links.txt', script: 'ip -details -statistics link show' },
  { file: 'addresses.txt', script: 'ip address show' },
  { file: 'routes.txt', script: 'ip route show table all' },
  { file: 'rules.txt', script: 'ip rule show' },
  { file: 'neighbours.txt', script: 'ip neighbour show nud all' },
  { file: 'fdb.txt', script: 'bridge fdb show' },
  {
    file: 'sysctls.txt',
    script: 'cd /proc/sys/net/ipv4 && grep . ip_forward conf/*/rp_filter',
  },
  { file: 'nftables.txt', script: 'nft list ruleset' },
  { file: 'iptables-nft.txt', script: ifInstalled('iptables-nft-save', 'iptables-nft-save -c') },
  {
    file: 'iptables-legacy.txt',
    // On a node that does not use them, the program could load the legacy kernel modules.
    script: ifInstalled(
      'iptables-legacy-save',
      "if grep -qs . /proc/net/ip_tables_names; then iptables-legacy-save -c; else echo '# The node has no legacy table'; fi",
    ),
  },
];

/** Asked for one by one, since `dump` and `showconf` print the private and preshared keys. */
const PUBLIC_FIELDS =
  'public-key listen-port fwmark endpoints allowed-ips latest-handshakes transfer persistent-keepalive';

const WIREGUARD_COMMAND: NodeCommand = {
  file: 'wireguard.txt',
  script: `for field in ${PUBLIC_FIELDS}; do echo "# $field"; wg show all $field || exit; echo; done`,
};

/** Without `ip xfrm state`, which prints the sessions' keys. */
const IPSEC_COMMAND: NodeCommand = {
  file: 'ipsec.txt',
  script:
    "if test -e /run/atoll/needs-ipsec; then swanctl --list-conns; swanctl --list-sas; ip xfrm policy list; else echo '# It has no IPsec cable'; fi",
};

export const CABLE_COMMANDS = [WIREGUARD_COMMAND, IPSEC_COMMAND];
