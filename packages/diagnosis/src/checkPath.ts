import { grantsFor } from '@atoll/broker';
import { checkGrant } from './checkGrant';
import { checkAgents, checkDnsWiring, checkNodes, checkTunnels } from './checkMember';
import { fail, Finding, pass, warn } from './Finding';
import { Question } from './parseQuestion';
import { BrokerFacts } from './readBroker';
import { CallerFacts } from './readCaller';
import { MemberFacts } from './readMember';
import { ServiceFacts } from './readService';

export type PathFacts = MemberFacts & ServiceFacts & { caller?: CallerFacts };

function* exportSteps(
  cluster: string,
  facts: PathFacts,
  question: Question,
  broker?: BrokerFacts,
  caller?: CallerFacts,
) {
  const { namespace, service, from } = question;
  const step = (what: string) => `${cluster}: ${what}`;
  yield facts.service
    ? pass(step('Service'), 'It exists')
    : fail(step('Service'), `${namespace}/${service} does not exist`, 'Deploy it there');
  yield facts.readyEndpoints
    ? pass(step('endpoints'), `${facts.readyEndpoints} ready`)
    : fail(
        step('endpoints'),
        'No pod behind the Service is ready',
        'Check its selector, and its pods and their readiness probes',
      );

  if (broker?.policy.exports === 'approval') yield checkGrant(cluster, question, broker, caller);

  if (!facts.serviceExport) {
    const remedy =
      broker?.policy.exports === 'open'
        ? "Create one with the Service's name"
        : `The hub makes it for an approved request, unless it is down or was paused`;
    yield fail(step('export'), 'It has no ServiceExport', remedy);
  }
  const ready = facts.serviceExport?.status?.conditions?.find(each => each.type === 'Ready');
  if (ready?.status === 'False') yield fail(step('export'), ready.message);
  yield checkAgents(cluster, facts, 'discovery');
  yield ready
    ? pass(step('export'), ready.message)
    : fail(step('export'), 'Its discovery agent has not taken it up yet');

  if (cluster !== from && facts.hasGateways) {
    yield checkAgents(cluster, facts, 'gateway');
    yield checkAgents(cluster, facts, 'route-agent');
    yield checkNodes(cluster, facts, broker);
  }
}

function* serviceImportSteps(
  facts: PathFacts,
  { namespace, from }: Question,
  sources: string[],
  broker?: BrokerFacts,
) {
  const step = (what: string) => `${from}: ${what}`;
  yield facts.hasNamespace
    ? pass(step('namespace'), 'It exists')
    : fail(
        step('namespace'),
        `It has no namespace ${namespace}, so nothing is imported`,
        'Add the cluster to the namespace in its project',
      );
  if (!sources.includes(from)) {
    if (facts.hasGateways)
      yield* ['gateway', 'route-agent'].map(each => checkAgents(from, facts, each));
    const tunnels = sources.map(source => checkTunnels(from, facts, broker, [source]));
    yield* tunnels.some(each => each.status === 'passed') ? tunnels.map(soften) : tunnels;
    if (facts.hasGateways) yield checkNodes(from, facts, broker);
  }
  yield checkAgents(from, facts, 'discovery');
  const readLog = 'The log of atoll-discovery there says why';
  if (!facts.serviceImport) yield fail(step('import'), 'It has no ServiceImport', readLog);
  const [ip = 'headless'] = facts.serviceImport?.spec?.ips ?? [];
  yield facts.importedEndpoints
    ? pass(step('import'), `${ip}, with ${facts.importedEndpoints} ready`)
    : fail(
        step('import'),
        'It has no ready endpoint',
        "Endpoints outside the exporter's pod ranges, such as host-network pods, are not imported",
      );
  yield checkAgents(from, facts, 'dns');
  yield checkDnsWiring(from, facts, broker);
}

const isBroken = (findings: Finding[]) => findings.some(each => each.status === 'failed');
const soften = (finding: Finding) =>
  finding.status === 'failed' ? warn(finding.name, finding.message, finding.remedy) : finding;

function untilBroken(steps: Iterable<Finding>): Finding[] {
  const findings = [];
  for (const finding of steps) {
    findings.push(finding);
    if (finding.status === 'failed') break;
  }
  return findings;
}

/** The steps from a service's pods to a consumer's DNS, up to the first that is broken. */
export function checkPath(
  question: Question,
  members: Map<string, PathFacts>,
  broker?: BrokerFacts,
): Finding[] {
  const { namespace, service, from } = question;
  const consumer = members.get(from);
  if (!consumer) return [];
  if (consumer.caller?.exists === false)
    return [
      fail(`${from}: caller`, `It has no namespace ${consumer.caller.name}`, 'Check the name'),
    ];
  const isGranted = (cluster: string) =>
    broker && grantsFor({ cluster, namespace, service }, { ...broker, now: 0 }).length;
  const exporting = [...members].filter(
    ([cluster, facts]) => facts.serviceExport ?? isGranted(cluster),
  );
  const candidates = exporting.length
    ? exporting
    : [...members].filter(([, facts]) => facts.service);
  if (!candidates.length) {
    const where = [...members.keys()].join(', ');
    return [
      fail(
        'Service',
        `${namespace}/${service} is on none of ${where}`,
        'Check the name, or deploy it',
      ),
    ];
  }

  const exports = candidates.map(([cluster, facts]) => ({
    cluster,
    findings: untilBroken(exportSteps(cluster, facts, question, broker, consumer.caller)),
  }));
  const sources = exports.filter(each => !isBroken(each.findings)).map(each => each.cluster);
  const findings = exports.flatMap(each => each.findings);
  if (!sources.length) return findings;
  // One working exporter is enough for a caller.
  return [
    ...findings.map(soften),
    ...untilBroken(serviceImportSteps(consumer, question, sources, broker)),
  ];
}
