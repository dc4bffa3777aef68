import { RecordPort } from './fields';

/** Whether an endpoint port serves a Service port. A grant pins a numbered target port. A named one means whatever each pod says. */
export function backs(
  endpointPort: RecordPort,
  servicePort: RecordPort,
  isPinned: boolean,
): boolean {
  const { name, protocol, targetPort = servicePort.port } = servicePort;
  const isTarget = !isPinned || typeof targetPort === 'string' || targetPort === endpointPort.port;
  return endpointPort.name === name && endpointPort.protocol === protocol && isTarget;
}
