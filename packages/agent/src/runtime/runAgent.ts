import { once } from 'node:events';
import { createServer } from 'node:http';
import { Agent } from './Agent';
import { agentMetrics } from './agentMetrics';
import { log } from './log';
import { setting } from './setting';
import { untilTerminated } from './untilTerminated';

/** Answers the kubelet's probes until the pod is told to stop. */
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
  if (process.env.ATOLL_METRICS_PORT) await serveMetrics(() => agentMetrics(agent));

  await terminated;
  server.close();
  await agent.stop();
}

async function serveMetrics(metrics: () => Promise<string>): Promise<void> {
  const server = createServer((_request, response) => {
    void metrics().then(text =>
      response.writeHead(200, { 'content-type': 'text/plain; version=0.0.4' }).end(text),
    );
  });
  const host = process.env.ATOLL_NODE_ADDRESS && setting('ATOLL_NODE_ADDRESS');
  await once(server.listen(setting('ATOLL_METRICS_PORT'), host), 'listening');
}
