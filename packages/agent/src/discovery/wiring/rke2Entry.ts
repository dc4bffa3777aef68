import { Document, isMap, isScalar, parseDocument, Scalar, YAMLMap } from 'yaml';
import * as z from 'zod';
import { ZONE } from '../../dns/zone';
import { DnsConfig } from './DnsConfig';
import { Entry, foreignEntry } from './Entry';
import { definesZone, serverBody, serverName } from './wireCorefile';

// The chart prints each key of this map, and then its `parameters`, ahead of its servers. Helm
// merges maps, but a list under `servers` would replace the chart's own.
const EXTRA = 'extraConfig';
const MARK = '# kept by atoll';
const RENDERED = new RegExp(`^\\S+ \\{ ${MARK}$`, 'gm');

const serversSchema = z.object({
  servers: z.unknown().optional(),
  [EXTRA]: z.unknown().optional(),
});

/** The chart does not indent the text, so each later line brings the depth of the Corefile's YAML. */
const parametersFor = (address: string) =>
  serverBody(address).replace('{', `{ ${MARK}`).replaceAll('\n', '\n    ');

/** Not every parser takes a bare colon inside braces, and Rancher writes these values as JSON. */
const quoted = (text: string) => Object.assign(new Scalar(text), { type: Scalar.QUOTE_DOUBLE });

const isBlank = (node: unknown) =>
  !node || (isScalar(node) && node.type === 'PLAIN' && /^(|~|null)$/.test(String(node.value)));

/** An alias without its anchor fails only here. */
function resolves(values: Document): boolean {
  try {
    values.toJS();
    return true;
  } catch {
    return false;
  }
}

/** Nothing, if an entry cannot be added without a risk to what else is there. */
function parseValues({ rke2Values }: DnsConfig): Document | undefined {
  // With every scalar read as text, `0644` and `yes` are written back as they came.
  const values: Document = parseDocument(rke2Values?.spec?.valuesContent ?? '', {
    schema: 'failsafe',
  });
  if (values.errors.length || !resolves(values)) return undefined;
  if (!isMap(values.contents)) return isBlank(values.contents) ? values : undefined;
  const extra = values.get(EXTRA, true);
  // A key of its own would hide one that `<<` merges in.
  if (isBlank(extra)) return values.has('<<') ? undefined : values;
  return isMap(extra) && !extra.anchor ? values : undefined;
}

/** Takes Atoll's entries out of `values`, and gives each as its key and its parameters. */
function takeOurs(values: Document): string[] {
  const extra = values.get(EXTRA);
  if (!isMap(extra)) return [];
  const taken: string[] = [];
  for (const { key, value } of [...extra.items]) {
    const parameters = isMap(value) && value.get('parameters');
    if (typeof parameters !== 'string' || !parameters.includes(MARK)) continue;
    extra.delete(key);
    taken.push(`${String(key)} ${parameters}`);
  }
  return taken;
}

function toPatch(values: Document) {
  const text = values.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
  return { spec: { valuesContent: text.trim() === '{}' ? null : text } };
}

/** A server block among the values of RKE2's CoreDNS chart, which outlasts that chart's upgrades. */
export const rke2Entry: Entry = {
  obstacle(config) {
    const { rke2Coredns, rke2Values } = config;
    if (!rke2Coredns && !rke2Values) return "The cluster does not have RKE2's CoreDNS";
    const values = parseValues(config);
    if (!values) {
      return 'valuesContent of the HelmChartConfig kube-system/rke2-coredns is not a plain YAML map';
    }
    takeOurs(values);
    const isAsked = [values.toJS(), rke2Values?.spec?.values].some(each =>
      JSON.stringify(serversSchema.safeParse(each).data ?? {})
        .toLowerCase()
        .includes(ZONE),
    );
    // Values can also come from Secrets, which show only in what the chart made of them.
    const isServed = definesZone(rke2Coredns?.data?.Corefile?.replace(RENDERED, '') ?? '');
    return isAsked || isServed ? foreignEntry('CoreDNS') : undefined;
  },

  add(config, address) {
    const corefile = config.rke2Coredns?.data?.Corefile;
    const values = parseValues(config);
    // The Corefile is away while the chart is reinstalled, and with it the port.
    if (!corefile || !values) return undefined;
    const name = serverName(corefile);
    const parameters = parametersFor(address);
    if (takeOurs(values).join() === `${name} ${parameters}`) return undefined;
    if (!isMap(values.contents)) values.contents = new YAMLMap();
    if (!isMap(values.get(EXTRA))) values.set(EXTRA, new YAMLMap());
    values.setIn([EXTRA, quoted(name)], values.createNode({ parameters: quoted(parameters) }));
    // A new HelmChartConfig would default to `reinstall`, which overrides the chart's own policy and
    // uninstalls CoreDNS when an upgrade fails.
    const failurePolicy = !config.rke2Values?.spec && config.rke2Chart?.spec?.failurePolicy;
    return { spec: { ...toPatch(values).spec, ...(failurePolicy && { failurePolicy }) } };
  },

  remove(config) {
    const values = parseValues(config);
    if (!values || !takeOurs(values).length) return undefined;
    const extra = values.get(EXTRA);
    if (isMap(extra) && !extra.items.length) values.delete(EXTRA);
    return toPatch(values);
  },
};
