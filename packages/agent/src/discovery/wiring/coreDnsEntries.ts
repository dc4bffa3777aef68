import { DnsConfig } from './DnsConfig';
import { Entry, foreignEntry } from './Entry';
import { definesZone, serverBlock, unwireCorefile, wireCorefile } from './wireCorefile';

const CUSTOM_KEY = 'atoll.server';

const corefileOf = ({ coredns }: DnsConfig) => coredns?.data?.Corefile ?? '';

function obstacle(config: DnsConfig): string | undefined {
  const imported = Object.entries(config.corednsCustom?.data ?? {})
    .filter(([key]) => key !== CUSTOM_KEY && key.endsWith('.server'))
    .map(([, text]) => text);
  const isTaken = [unwireCorefile(corefileOf(config)), ...imported].some(definesZone);
  return isTaken ? foreignEntry('CoreDNS') : undefined;
}

const setCorefile = (config: DnsConfig, Corefile: string) =>
  Corefile === corefileOf(config) ? undefined : { data: { Corefile } };

const setCustom = ({ corednsCustom }: DnsConfig, text?: string) =>
  text === corednsCustom?.data?.[CUSTOM_KEY] ? undefined : { data: { [CUSTOM_KEY]: text ?? null } };

/** A marked server block in the Corefile. */
export const corefileEntry: Entry = {
  obstacle: config =>
    corefileOf(config) ? obstacle(config) : 'kube-system/coredns has no Corefile',
  add: (config, address) => setCorefile(config, wireCorefile(corefileOf(config), address)),
  remove: config => setCorefile(config, unwireCorefile(corefileOf(config))),
};

/** A file that the Corefile imports. */
export const customEntry: Entry = {
  obstacle,
  add: (config, address) => setCustom(config, `${serverBlock(corefileOf(config), address)}\n`),
  remove: config => setCustom(config),
};
