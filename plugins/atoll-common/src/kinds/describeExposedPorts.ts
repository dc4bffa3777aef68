import { ServicePort } from './ExportGrant';

/** An approval opens the pods' ports too, so it names each that differs from the Service's. */
export const describeExposedPorts = (ports: ServicePort[]) =>
  ports
    .map(({ port, protocol, targetPort = port }) =>
      targetPort === port ? `${port}/${protocol}` : `${port}/${protocol} to ${targetPort}`,
    )
    .join(', ');
