import { brokerTypes, parseRecords, RecordType } from '@atoll/broker';
import { KubeClient } from '@atoll/kube';
import { readVersion } from '@atoll/onboarding';
import { recordFields } from './namedFields';
import { Report } from './Report';

/** Writes the records as they are stored, since one that the agents reject may be the bug. */
export async function gatherBroker(client: KubeClient, namespace: string, report: Report) {
  const copy = (type: RecordType<unknown>) =>
    report.attempt(`broker: ${type.kind}`, async () => {
      const { items } = await client.list(type, { namespace });
      await report.addYaml(['broker', `${type.kind}.yaml`], items.map(recordFields));
      return items;
    });
  const { member, ...others } = brokerTypes;
  const [kubernetes, records = []] = await Promise.all([
    report.attempt('broker: version', () => readVersion(client)),
    copy(member),
    ...Object.values(others).map(copy),
  ]);
  return { kubernetes, members: parseRecords(member, records).map(each => each.cluster) };
}
