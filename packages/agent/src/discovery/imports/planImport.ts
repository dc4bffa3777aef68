import {
  cidrContains,
  EndpointsSpec,
  ExportRules,
  isSamePort,
  judgeExport,
  MergedService,
  mergeExports,
  RecordPort,
  ServiceSpec,
} from '@atoll/broker';

export interface ImportInputs {
  /** The importing cluster. */
  cluster: string;
  services: ServiceSpec[];
  /** By the name of the record that each comes from. */
  endpoints: Map<string, EndpointsSpec>;
  rules: ExportRules;
}

export interface ImportPlan extends MergedService {
  endpoints: Map<string, EndpointsSpec>;
}

/** Keeps only what the hub's records bear out. `undefined` means that there is no import. */
export function planImport(inputs: ImportInputs): ImportPlan | undefined {
  const { cluster, rules } = inputs;
  const exports = inputs.services.flatMap(each => judgeExport(each, rules, cluster).allowed ?? []);
  const merged = mergeExports(exports);
  if (!merged) return undefined;

  const endpoints = new Map<string, EndpointsSpec>();
  for (const [record, spec] of inputs.endpoints) {
    const source = exports.find(each => each.cluster === spec.cluster);
    const member = rules.members.find(each => each.cluster === spec.cluster);
    if (!source || !member) continue;

    // kube-proxy matches ports by name, so a port that lost the merge must leave the slice.
    const served = source.ports.filter(port => merged.ports.some(won => isSamePort(won, port)));
    const isPinned = rules.policy.exports === 'approval';
    endpoints.set(record, {
      ...spec,
      ports: served.flatMap(port => spec.ports.find(each => backs(each, port, isPinned)) ?? []),
      endpoints: spec.endpoints.filter(({ address }) =>
        member.podCidrs.some(range => cidrContains(range, address)),
      ),
    });
  }
  return { ...merged, endpoints };
}

/** A grant pins a numbered target port. A named one means whatever each pod says. */
function backs(endpointPort: RecordPort, servicePort: RecordPort, isPinned: boolean): boolean {
  const { name, protocol, targetPort = servicePort.port } = servicePort;
  const isTarget = !isPinned || typeof targetPort === 'string' || targetPort === endpointPort.port;
  return endpointPort.name === name && endpointPort.protocol === protocol && isTarget;
}
