import { MESH_NAMESPACE as namespace } from '@atoll/broker';
import { builtinTypes, execInPod, isKubeError, objectPath } from '@atoll/kube';
import { Member } from '../mesh/findMembers';
import { NodePlan } from './planNodes';
import { Report } from './Report';

const ANSWER_MS = 15_000;
const EXEC_LIMITS = { connectTimeoutMs: ANSWER_MS, runTimeoutMs: 30_000, maxBytes: 16 * 2 ** 20 };
const LOG_LIMITS = { tailLines: 5_000, limitBytes: 4 * 2 ** 20 };

/** It ends at the first command that does not get through, so a dead node costs one timeout. */
async function runCommands({ client, cluster }: Member, plan: NodePlan, report: Report) {
  if (plan.obstacle) throw new Error(plan.obstacle);
  for (const { pod, container, file, script } of plan.commands) {
    const { stdout, stderr, failure } = await execInPod(client.connection, {
      ...{ namespace, pod, container, command: ['sh', '-c', script] },
      ...EXEC_LIMITS,
    });
    const ending = failure ? `\n# Incomplete: ${failure}\n` : '';
    await report.addText(['members', cluster, 'nodes', plan.node, file], stdout + stderr + ending);
    if (failure)
      report.missing(`${cluster}: ${plan.node}: ${file}`, stderr.trim().slice(0, 200) || failure);
  }
}

async function copyLogs({ client, cluster }: Member, plan: NodePlan, report: Report) {
  for (const { pod, container, previous } of plan.logs) {
    const file = `${pod}${previous ? '.previous' : ''}.log`;
    const what = `${cluster}: ${plan.node}: ${file}`;
    try {
      let log = await client.requestText(
        'GET',
        `${objectPath(builtinTypes.pod, { namespace, name: pod })}/log`,
        { query: { container, previous, timestamps: true, ...LOG_LIMITS }, timeoutMs: ANSWER_MS },
      );
      if (Buffer.byteLength(log) >= LOG_LIMITS.limitBytes) {
        // The cut may have left half of a credential, which would not be recognised.
        log = log.slice(0, log.lastIndexOf('\n') + 1);
        report.missing(what, `its newest lines lie beyond ${LOG_LIMITS.limitBytes} bytes`);
      }
      await report.addText(['members', cluster, 'nodes', plan.node, file], log);
    } catch (error) {
      // Only these two are about the one pod. Any other would come again for the next.
      if (!isKubeError(error, 400, 404)) throw error;
      report.missing(what, error);
    }
  }
}

/** The network state of one node, and the logs of the agents on it. */
export async function gatherNode(member: Member, plan: NodePlan, report: Report): Promise<void> {
  const where = `${member.cluster}: ${plan.node}`;
  await Promise.all([
    report.attempt(`${where}: network state`, () => runCommands(member, plan, report)),
    report.attempt(`${where}: logs from its kubelet`, () => copyLogs(member, plan, report)),
  ]);
}
