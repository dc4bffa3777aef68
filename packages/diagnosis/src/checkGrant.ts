import { admitsProject, grantsFor, membersWithoutProjects, NamedGrant } from '@atoll/broker';
import { fail, Finding, pass, warn } from './Finding';
import { Question } from './parseQuestion';
import { BrokerFacts } from './readBroker';
import { CallerFacts } from './readCaller';

/** A record's name begins with the exporting project and its request. */
function originOf({ name, only }: NamedGrant): string {
  const [project, request] = name.split('.');
  return only?.accessRequest
    ? `AccessRequest "${only.accessRequest}" of project "${only.projects.join()}"`
    : `ExportRequest "${request}" of project "${project}"`;
}

/** Which grant lets the caller reach `cluster`'s export, or what to ask for. It names no project but the caller's and the exporter's. */
export function checkGrant(
  cluster: string,
  { namespace, service, from }: Question,
  broker: BrokerFacts,
  caller?: CallerFacts,
): Finding {
  const step = `${cluster}: grant`;
  const offer = { cluster, namespace, service };
  const rules = { ...broker, now: Date.now() };
  if (!grantsFor(offer, rules).length) {
    const hasExpired = grantsFor(offer, { ...rules, now: 0 }).length;
    const remedy = 'Ask for it with an ExportRequest, and have that approved';
    return fail(step, hasExpired ? 'Its grant has expired' : 'No grant covers it', remedy);
  }
  const ask = `An admin of ${caller?.project ? `project "${caller.project}"` : 'the calling project'} asks with an AccessRequest for ${service}.${namespace} from ${from}`;
  const here = grantsFor(offer, rules, from);
  if (!here.length) {
    const widen = `Add ${from} to spec.consumers of the ExportRequest, and have that approved`;
    return fail(
      step,
      `${from} is not among its consumers`,
      broker.policy.network === 'exports-only' ? ask : widen,
    );
  }

  const forAll = here.find(each => !each.only);
  if (forAll)
    return pass(
      step,
      `It covers ${from}${caller ? `: ${originOf(forAll)} admits every team` : ''}`,
    );
  const old = membersWithoutProjects(broker.gateways).filter(each =>
    [cluster, from].includes(each),
  );
  if (old.length) {
    const message = `It admits only some projects, and the agents on ${old.join(', ')} are too old to tell them apart`;
    return fail(step, message, 'A platform admin runs "atollctl upgrade --set"');
  }
  if (!caller)
    return warn(
      step,
      `It admits only some projects on ${from}`,
      "To check one, name the caller's namespace too",
    );
  const grant = here.find(each => admitsProject(each, caller.project));
  if (grant)
    return pass(
      step,
      `${originOf(grant)} admits ${caller.name}, which is in project "${caller.project}"`,
    );
  if (cluster === from)
    return warn(
      step,
      `No grant admits ${caller.name}. Inside ${from}, that stops it only if the service's project has networkIsolation`,
      ask,
    );
  return caller.project
    ? fail(
        step,
        `No grant admits project "${caller.project}", which ${caller.name} is in`,
        `${ask}. If one has, "atollctl get access -p ${caller.project}" says how that stands`,
      )
    : fail(
        step,
        `It admits only some projects, and ${caller.name} is in none`,
        'Import the namespace into a project and enforce it, and then ask with an AccessRequest',
      );
}
