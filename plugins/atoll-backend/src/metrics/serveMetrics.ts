import { once } from 'node:events';
import { createServer } from 'node:http';
import { messageOf } from '@atoll/kube';
import { Registry } from 'prom-client';
import { HubMetrics } from './HubMetrics';

/** On a port of its own and with no sign-in, as Prometheus expects. */
export async function serveMetrics(
  metrics: HubMetrics,
  listener: { host: string; port: number },
  signal: AbortSignal,
): Promise<void> {
  const server = createServer(({ url }, response) => {
    response.setHeader('connection', 'close');
    if (url !== '/metrics') return void response.writeHead(404).end();
    metrics.text().then(
      text =>
        response.writeHead(200, { 'content-type': Registry.PROMETHEUS_CONTENT_TYPE }).end(text),
      () => response.writeHead(503).end('The database does not answer\n'),
    );
  });
  try {
    await once(server.listen({ ...listener, signal }), 'listening');
  } catch (error) {
    throw new Error(`atoll.metrics: ${messageOf(error)}`, { cause: error });
  }
}
