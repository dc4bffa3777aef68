import { TOOLBOX_IMAGE } from '../images/buildLabImages';

/** A Deployment and a Service on port 80 that answer with `text`, for `kubectl apply`. */
export function webServer(namespace: string, name: string, text: string): string {
  const metadata = { namespace, name };
  const labels = { app: name };
  const container = {
    name: 'web',
    image: TOOLBOX_IMAGE,
    env: [{ name: 'TEXT', value: text }],
    command: [
      'sh',
      '-c',
      'echo "$TEXT" > /tmp/index.html && exec busybox httpd -f -p 8080 -h /tmp',
    ],
    readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1 },
  };
  const template = {
    metadata: { labels },
    spec: { containers: [container], terminationGracePeriodSeconds: 1 },
  };
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'List',
    items: [
      {
        apiVersion: 'apps/v1',
        kind: 'Deployment',
        metadata,
        spec: { selector: { matchLabels: labels }, template },
      },
      {
        apiVersion: 'v1',
        kind: 'Service',
        metadata,
        spec: { selector: labels, ports: [{ name: 'http', port: 80, targetPort: 8080 }] },
      },
    ],
  });
}
