/** An IKE security association. */
export interface Session {
  id: number;
  /** Of its connection. */
  name: string;
  endpoint: string;
  isInitiator: boolean;
  /** Both sides have proved their keys. */
  isEstablished: boolean;
  /** Since the newest keys for ESP were agreed. Missing while it carries no packets. */
  keyAgeSeconds?: number;
}

/** Reads `swanctl --list-sas --raw`, which has a line for each. */
export function parseSessions(listing: string): Session[] {
  return [...listing.matchAll(/^list-sa event \{(\S+) \{(.*)$/gm)].map(
    ([, name = '', rest = '']) => {
      const [own = '', children = ''] = rest.split(' child-sas ');
      // The first match counts, since a stranger's identity comes later and may be any text.
      const field = (key: string) => new RegExp(`(?:^| )${key}=([^ }]+)`).exec(own)?.[1];
      const ages = [...children.matchAll(/ state=INSTALLED [^}]*? install-time=(\d+)/g)];
      const isEstablished = ['ESTABLISHED', 'REKEYING'].includes(field('state') ?? '');
      return {
        name,
        id: Number(field('uniqueid')),
        endpoint: `${field('remote-host')}:${field('remote-port')}`,
        isInitiator: field('initiator') === 'yes',
        isEstablished,
        keyAgeSeconds:
          isEstablished && ages.length
            ? Math.min(...ages.map(([, age]) => Number(age)))
            : undefined,
      };
    },
  );
}
