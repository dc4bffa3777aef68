import { Manifest } from '@atoll/kube';
import { CAPI } from './engineCrds';

/** Each with the name under which its programs are installed. The usual version's are on the PATH. */
const VERSIONS = new Map([
  ['v1.33.4', '1.33.4'],
  ['v1.34.3', undefined],
]);

export const versionOf = (programs?: string) =>
  [...VERSIONS].find(([, each]) => each === programs)?.[0];

export function programsOf(version: string): string | undefined {
  if (!VERSIONS.has(version))
    throw new Error(`The lab has only ${[...VERSIONS.keys()].join(' and ')}`);
  return VERSIONS.get(version);
}

function labClass(name: string, infrastructure: string, spec: object): Manifest {
  const template = (kind: string) => ({
    templateRef: { apiVersion: 'lab.atoll.dev/v1', kind: `Lab${kind}Template`, name: 'unused' },
  });
  const worker = {
    class: 'default',
    bootstrap: template('Config'),
    infrastructure: template('Machine'),
  };
  return {
    apiVersion: CAPI,
    kind: 'ClusterClass',
    metadata: {
      namespace: 'default',
      name,
      annotations: { 'atoll.dev/infrastructure': infrastructure },
    },
    spec: {
      infrastructure: template('Cluster'),
      controlPlane: template('ControlPlane'),
      workers: { machineDeployments: [worker] },
      ...spec,
    },
  };
}

const variable = (name: string, required: boolean, openAPIV3Schema: object) => ({
  name,
  required,
  schema: { openAPIV3Schema },
});

export const LAB_CLASSES = [
  labClass('lab', 'ipi', {
    kubernetesVersions: [...VERSIONS.keys()],
    variables: [
      variable('kubeProxy', false, {
        type: 'string',
        enum: ['iptables', 'nftables'],
        default: 'iptables',
        description: "kube-proxy's mode",
      }),
    ],
  }),
  labClass('lab-machines', 'upi', {
    variables: [
      variable('machines', true, {
        type: 'array',
        minItems: 1,
        description: 'The prepared machines, which become its workers',
        items: {
          type: 'object',
          required: ['name'],
          properties: { name: { type: 'string', maxLength: 50 } },
        },
      }),
    ],
  }),
];
