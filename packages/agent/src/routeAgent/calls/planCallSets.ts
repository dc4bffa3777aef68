import { CallRules, normalizeCidr } from '@atoll/broker';
import { Attachment } from './parseAttachments';

type NumberOf = (name: string) => string;

/**
 * The elements that follow from the grants.
 * @param projects Those with a namespace on this cluster. No other can have a pod here.
 */
export function planGrantSets(
  parts: CallRules[],
  projects: ReadonlySet<string>,
  now: number,
  numberOf: NumberOf,
) {
  const set = () => new Set<string>();
  const sets = {
    ...{ open: set(), limited: set(), granted: set() },
    ...{ members: set(), serving: set(), served: set() },
  };
  for (const { targets, admits } of parts.flatMap(part => part.called)) {
    const inForce = admits.filter(({ expiresAt }) => !expiresAt || Date.parse(expiresAt) > now);
    const isOpen = inForce.some(each => !each.project);
    const callers = inForce.flatMap(({ project }) =>
      project && projects.has(project) ? numberOf(project) : [],
    );
    for (const target of targets) {
      (isOpen ? sets.open : sets.limited).add(target);
      for (const caller of callers) sets.granted.add(`${caller} . ${target}`);
    }
  }
  for (const { callers, targets } of parts.flatMap(part => part.served)) {
    for (const range of callers.map(normalizeCidr)) {
      sets.members.add(`${range.replace(/\/32$/, '')} : ${numberOf(range)}`);
      for (const target of targets) sets.served.add(`${numberOf(range)} . ${target}`);
    }
    for (const target of targets) sets.serving.add(target);
  }
  return sets;
}

/**
 * The elements that follow from the node's pods.
 * @param attachments Oldest first. The runtime may leave a dead pod's behind, so the last at an address counts.
 */
export function planPodSets(
  attachments: Attachment[],
  projects: ReadonlyMap<string, string>,
  numberOf: NumberOf,
) {
  const [byDevice, byHardware, byAddress] = [
    new Set<string>(),
    new Set<string>(),
    new Set<string>(),
  ];
  const newest = new Map(attachments.map(each => [each.address, each]));
  for (const { namespace, address, device, hardware } of newest.values()) {
    const project = projects.get(namespace);
    if (!project || !(device ?? hardware)) continue;
    const number = numberOf(project);
    if (device) byDevice.add(`${address} . "${device}" : ${number}`);
    else byHardware.add(`${address} . ${hardware} : ${number}`);
    byAddress.add(`${address} : ${number}`);
  }
  return { 'by-device': byDevice, 'by-hardware': byHardware, 'by-address': byAddress };
}
