import { diagnose } from '@atoll/diagnosis';
import pLimit from 'p-limit';
import { version } from '../../package.json';
import { accessTo, KubeconfigOptions } from '../mesh/findMembers';
import { formatChecks } from '../output/formatChecks';
import { askContexts, setsOfBrokers } from './askContexts';
import { chooseSet } from './chooseSet';
import { gatherBroker } from './gatherBroker';
import { askHub, gatherHub, gatherHubDiagnosis } from './gatherHub';
import { gatherMember } from './gatherMember';
import { Report } from './Report';

const MEMBERS_AT_ONCE = 4;

/** Fills the report with all that can be had of one set, and gives the set's name. */
export async function gather(
  asked: string | undefined,
  options: KubeconfigOptions,
  report: Report,
  deadline: number,
): Promise<string> {
  using cleanUp = new DisposableStack();
  const startedAt = new Date().toISOString();
  // Both tell the report their credentials, so nothing is written before they are done.
  const [hub, survey] = await Promise.all([askHub(report), askContexts(options, report, cleanUp)]);
  const set = chooseSet(asked, [
    survey.sets,
    hub?.sets.map(each => each.metadata.name) ?? [],
    await setsOfBrokers(survey),
  ]);
  const { access, members } = await accessTo(set, survey);
  const global = await access.broker?.();
  const stored = hub?.sets.find(each => each.metadata.name === set);
  const isUnseen = (cluster: string) => !access.members.has(cluster);

  if (!global) report.missing('broker', 'no context that answers leads to it');
  if (hub && !stored) report.missing('hub', `it shows you no cluster set "${set}"`);
  const limit = pLimit(MEMBERS_AT_ONCE);
  const [broker, memberVersions] = await Promise.all([
    global && gatherBroker(global, access.brokerNamespace, report),
    Promise.all(members.map(member => limit(() => gatherMember(member, report, deadline)))),
    report.attempt('diagnosis', async () => {
      const findings = [...survey.unreachable, ...(await diagnose(access))];
      await report.addText(['diagnosis.txt'], `${formatChecks(findings)}\n`);
    }),
    hub && stored && gatherHub(hub.client, stored, report),
    hub &&
      stored &&
      (!global || stored.spec.clusters.some(isUnseen)) &&
      gatherHubDiagnosis(hub.client, set, report),
  ]);

  const expected = new Set([...(stored?.spec.clusters ?? []), ...(broker?.members ?? [])]);
  for (const cluster of [...expected].filter(isUnseen))
    report.missing(`${cluster}: objects, logs and nodes`, 'no context that answers leads to it');

  await report.addYaml(['versions.yaml'], {
    ...{ clusterSet: set, startedAt, atollctl: version },
    broker: broker && { kubernetes: broker.kubernetes },
    members: memberVersions,
  });
  await report.addText(['problems.txt'], report.problems.map(each => `${each}\n`).join(''));
  return set;
}
