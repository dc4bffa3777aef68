import { readFile } from 'node:fs/promises';
import { DEVICE_PREFIX } from '../../kernel/layout';
import { run } from '../../kernel/run';
import { Admission, ChainRule } from './planAdmission';

/** Someone else's chain that all forwarded packets pass. */
export interface ForwardChain {
  name: string;
  dropsTheRest: boolean;
  rules(): Promise<ChainRule[]>;
  change(admission: Admission): Promise<void>;
}

interface NftChain {
  family: string;
  table: string;
  name: string;
  hook?: string;
  policy?: string;
}

const WAYS: Record<string, ChainRule['admits']> = { i: 'in', o: 'out' };
const wayOf = (letter = '') => WAYS[letter];
const NFT_RULE = new RegExp(`^\\s*([io])ifname "${DEVICE_PREFIX}\\*" counter .*accept #`);
const LEGACY_RULE = new RegExp(`^-A FORWARD -([io]) ${DEVICE_PREFIX}\\+ -j ACCEPT$`);

/** The rules have a form that iptables can read too, since the chain may be its own. */
function nftChain({ family, table, name, policy }: NftChain): ForwardChain {
  const chain = `${family} ${table} ${name}`;
  return {
    name: chain,
    dropsTheRest: policy === 'drop',
    async rules() {
      const listing = await run('nft', ['--handle', 'list', 'chain', family, table, name]);
      return [...listing.matchAll(/^.* # handle (\d+)$/gm)].map(([line, id = '']) => ({
        id,
        admits: wayOf(NFT_RULE.exec(line)?.[1]),
        jumps: /\b(jump|goto) /.test(line),
      }));
    },
    async change({ append, remove }) {
      const commands = [
        ...append.map(
          way => `add rule ${chain} ${way[0]}ifname "${DEVICE_PREFIX}*" counter accept`,
        ),
        ...remove.map(handle => `delete rule ${chain} handle ${handle}`),
      ];
      await run('nft', [commands.join('; ')]);
    },
  };
}

async function legacyChain(): Promise<ForwardChain[]> {
  // Asking the program would make the table, and others choose their kind of iptables by that.
  const tables = await readFile('/proc/net/ip_tables_names', 'utf8').catch(() => '');
  if (!/^filter$/m.test(tables)) return [];
  const iptables = (...args: string[]) => run('iptables-legacy', ['--wait', ...args]);
  const [policy, ...lines] = (await iptables('--list-rules', 'FORWARD')).trim().split('\n');
  const ruleFor = (way: string) => [`-${way[0]}`, `${DEVICE_PREFIX}+`, '-j', 'ACCEPT'];
  const chain: ForwardChain = {
    name: 'legacy FORWARD',
    dropsTheRest: policy === '-P FORWARD DROP',
    // Numbers shift under other writers. A deletion by content takes the first, which is the older.
    rules: async () =>
      lines.map(line => {
        const admits = wayOf(LEGACY_RULE.exec(line)?.[1]);
        return {
          id: admits ?? '',
          admits,
          jumps: / -[jg] (?!(ACCEPT|DROP|REJECT|MARK|LOG)( |$))/.test(line),
        };
      }),
    async change({ append, remove }) {
      for (const way of append) await iptables('--append', 'FORWARD', ...ruleFor(way));
      for (const way of remove) await iptables('--delete', 'FORWARD', ...ruleFor(way));
    },
  };
  return [chain];
}

/** Those of nftables, which holds today's iptables too, and that of the legacy iptables. */
export async function readForwardChains(): Promise<ForwardChain[]> {
  const listing = JSON.parse(await run('nft', ['--json', 'list', 'chains'])) as {
    nftables: { chain?: NftChain }[];
  };
  const chains = listing.nftables
    .flatMap(each => each.chain ?? [])
    .filter(({ hook, family }) => hook === 'forward' && ['ip', 'inet'].includes(family))
    .filter(({ table, name }) => /^[\w./-]+ [\w./-]+$/.test(`${table} ${name}`));
  return [...chains.map(nftChain), ...(await legacyChain())];
}
