import { CallRules, normalizeCidr } from '@atoll/broker';
import { Attachment } from './parseAttachments';

type NumberOf = (name: string) => string;

const set = () => new Set<string>();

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
  const routed = { 'by-device': set(), 'by-hardware': set(), 'by-address': set() };
  const bridged = { hardware: set(), ports: set() };
  const newest = new Map(attachments.map(each => [each.address, each]));
  for (const { namespace, address, device, onBridge } of newest.values()) {
    const project = projects.get(namespace);
    if (!project || !device) continue;
    const number = numberOf(project);
    routed['by-address'].add(`${address} : ${number}`);
    if (onBridge) {
      routed['by-hardware'].add(`${address} . "${device}" . ${onBridge.hardware} : ${number}`);
      bridged.hardware.add(onBridge.hardware);
      bridged.ports.add(`"${onBridge.port}" . ${onBridge.hardware}`);
    } else routed['by-device'].add(`${address} . "${device}" : ${number}`);
  }
  return { routed, bridged };
}
