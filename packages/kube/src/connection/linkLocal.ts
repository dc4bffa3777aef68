import { lookup } from 'node:dns';
import { BlockList, isIP, LookupFunction } from 'node:net';

/** Clouds serve a machine's own credentials at these addresses, and no API server is there. */
const LINK_LOCAL = new BlockList();
LINK_LOCAL.addSubnet('169.254.0.0', 16, 'ipv4');
LINK_LOCAL.addSubnet('fe80::', 10, 'ipv6');
LINK_LOCAL.addAddress('fd00:ec2::254', 'ipv6');

export class LinkLocalError extends Error {
  override readonly name = 'LinkLocalError';
}

/** `host` is an address, or a URL's host name. A name passes, and is checked by its lookup. */
export function refuseLinkLocal(host: string): void {
  const address = host.replace(/^\[|\]$|%.*/g, '');
  const family = isIP(address);
  if (family && LINK_LOCAL.check(address, family === 4 ? 'ipv4' : 'ipv6')) {
    throw new LinkLocalError(`${address} is a link-local address, which Atoll never dials`);
  }
}

/** Checks the very addresses that the connection then uses. */
export const checkedLookup: LookupFunction = (name, options, callback) =>
  lookup(name, options, (error, found, family) => {
    try {
      if (error) throw error;
      for (const each of [found].flat())
        refuseLinkLocal(typeof each === 'string' ? each : each.address);
    } catch (refusal) {
      return callback(refusal as Error, []);
    }
    callback(null, found, family);
  });
