import { isSame } from '@atoll/kube';
import { ZONE } from '../../dns/zone';
import { DnsConfig, OpenShiftServer } from './DnsConfig';
import { Entry, foreignEntry, isTheZone } from './Entry';

const NAME = 'atoll-mesh';

const serversOf = ({ openShift }: DnsConfig) => openShift?.spec?.servers ?? [];
const isOurs = ({ name, zones }: OpenShiftServer) => name === NAME && isSame(zones, [ZONE]);

const setServers = (config: DnsConfig, servers: OpenShiftServer[]) =>
  isSame(servers, serversOf(config))
    ? undefined
    : { spec: { servers: servers.length ? servers : null } };

/** One of the servers from which OpenShift's DNS operator writes the Corefile. */
export const openShiftEntry: Entry = {
  obstacle(config) {
    if (!config.openShift) return "The cluster does not have OpenShift's DNS operator";
    const isTaken = serversOf(config).some(each => !isOurs(each) && each.zones?.some(isTheZone));
    return isTaken ? foreignEntry("OpenShift's DNS operator") : undefined;
  },

  add(config, address) {
    const servers = serversOf(config);
    const live = servers.find(isOurs);
    // The API server fills in defaults, which must not count as a difference.
    const forwardPlugin = { ...live?.forwardPlugin, upstreams: [address] };
    const ours = { ...live, name: NAME, zones: [ZONE], forwardPlugin };
    return setServers(
      config,
      live ? servers.with(servers.indexOf(live), ours) : [...servers, ours],
    );
  },

  remove: config =>
    setServers(
      config,
      serversOf(config).filter(each => !isOurs(each)),
    ),
};
