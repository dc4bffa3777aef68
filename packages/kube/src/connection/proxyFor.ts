import { BlockList, isIP } from 'node:net';
import { KubeConnection } from './KubeConnection';

/** No proxy could reach these. */
const NEVER = 'localhost,127.0.0.0/8,::1,kubernetes.default.svc';

const bare = (host: string) => host.replace(/^\[|\]$/g, '');
const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

function isExempt(url: URL, entry: string): boolean {
  const host = bare(url.hostname);
  const [, base = '', bits] = /^(.*?)(?:\/(\d{1,3}))?$/.exec(entry) ?? [];
  if (isIP(base)) {
    const [list, most] = [new BlockList(), isIP(base) === 6 ? 128 : 32];
    list.addSubnet(base, Math.min(Number(bits ?? most), most), familyOf(base));
    return isIP(host) !== 0 && list.check(host, familyOf(host));
  }
  const [, name = '', port] = /^\*?(.*?)(?::(\d+))?$/.exec(entry) ?? [];
  if (port && port !== (url.port || '443')) return false;
  return entry === '*' || host === bare(name) || host.endsWith(`.${name.replace(/^\./, '')}`);
}

/** The proxy that kubectl would use. Libraries for this do not know that NO_PROXY may hold ranges. */
export function proxyFor(
  { server, proxyUrl }: Pick<KubeConnection, 'server' | 'proxyUrl'>,
  env = process.env,
): URL | undefined {
  const exemptions = `${NEVER},${env.NO_PROXY || env.no_proxy || ''}`.toLowerCase().split(/[\s,]+/);
  const fromEnv = env.HTTPS_PROXY || env.https_proxy;
  const chosen =
    proxyUrl ??
    (fromEnv && !exemptions.some(each => each && isExempt(new URL(server), each)) && fromEnv);
  if (!chosen) return undefined;
  const proxy = URL.parse(chosen.includes('://') ? chosen : `http://${chosen}`);
  if (proxy && /^https?:$/.test(proxy.protocol)) return proxy;
  // The address may hold a password.
  throw new Error('Its proxy must have an http:// or https:// address');
}
