import { once } from 'node:events';
import { createServer } from 'node:http';
import { Agent } from './Agent';
import { log } from './log';
import { setting } from './setting';
import { untilTerminated } from './untilTerminated';

/** Answers the readiness probe until the pod is told to stop. */
export async function runAgent(agent: Agent): Promise<void> {
  const terminated = untilTerminated();
  let reported: string | undefined;
  const server = createServer((_request, response) => {
    const problem = agent.problem();
    const state = problem ? `Not ready: ${problem}` : 'Ready';
    // The kubelet's event leaves out the body, so the log is where a person finds the cause.
    if (state !== reported) log.info(state);
    reported = state;
    response.writeHead(problem ? 503 : 200).end(`${state}\n`);
  });
  await once(server.listen(setting('ATOLL_PROBE_PORT'), setting('ATOLL_PROBE_HOST')), 'listening');

  await terminated;
  server.close();
  await agent.stop();
}
