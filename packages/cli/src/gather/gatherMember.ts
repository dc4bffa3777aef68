import { readVersion } from '@atoll/onboarding';
import pLimit from 'p-limit';
import { Member } from '../mesh/findMembers';
import { gatherNode } from './gatherNode';
import { gatherObjects } from './gatherObjects';
import { nodeVersions } from './namedFields';
import { planNodes } from './planNodes';
import { Report } from './Report';

const NODES_AT_ONCE = 6;

/** Gives the member's versions. No node is begun after `deadline`. */
export async function gatherMember(member: Member, report: Report, deadline: number) {
  const { cluster, client } = member;
  const [kubernetes, { nodes, pods }] = await Promise.all([
    report.attempt(`${cluster}: version`, () => readVersion(client)),
    gatherObjects(member, report),
  ]);

  const limit = pLimit(NODES_AT_ONCE);
  const skipped: string[] = [];
  await Promise.all(
    planNodes(nodes, pods).map(plan =>
      limit(async () => {
        if (Date.now() < deadline) await gatherNode(member, plan, report);
        else skipped.push(plan.node);
      }),
    ),
  );
  if (skipped.length)
    report.missing(`${cluster}: ${skipped.join(', ')}`, 'not read, since --timeout had passed');

  const images = pods.flatMap(pod => pod.spec?.containers ?? []).flatMap(each => each.image ?? []);
  return {
    cluster,
    kubernetes,
    agentImages: [...new Set(images)],
    nodes: Object.fromEntries(nodes.map(node => [node.metadata.name, nodeVersions(node)])),
  };
}
