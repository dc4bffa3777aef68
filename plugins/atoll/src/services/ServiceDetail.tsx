import {
  clusterKind,
  dnsNameOf,
  ExportedService,
  exportedServiceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { Select } from '@backstage/ui';
import { useCaller, useNames } from '../api/queries';
import { Columns, Notice, Panel } from '../layout/boxes';
import { CopyableText } from '../layout/CopyableText';
import { Facts } from '../layout/Facts';
import { Diagnosis } from '../network/Diagnosis';
import { formatPorts } from '../resources/formatting';
import { DetailProps, ResourceDetail } from '../resources/ResourceDetail';
import { AtollLink } from '../resources/ResourceLink';
import { useUrlState } from '../tables/useUrlState';
import { serviceFacts } from './serviceFacts';

function ReachPanel({ service: { metadata } }: { service: ExportedService }) {
  const url = useUrlState('reach');
  const caller = useCaller();
  const all = useNames(clusterKind);
  const clusters = caller?.platformRole
    ? all
    : [...new Set(caller?.projects.flatMap(each => each.clusters))].sort();
  const from = url.get('from');
  return (
    <Panel title="Can my cluster reach it?">
      <Select
        label="Cluster"
        placeholder="Choose where the caller runs"
        search={clusters.length >= 10 || undefined}
        options={clusters.map(id => ({ id, label: id }))}
        value={from ?? null}
        onChange={name => url.set({ from: String(name) })}
      />
      {from ? (
        <Diagnosis
          kind={exportedServiceKind}
          name={metadata}
          view="reach"
          query={{ from }}
          verdicts={[`Pods in ${from} can call it`, `Pods in ${from} cannot call it`]}
        />
      ) : (
        <Notice>
          Atoll checks each step from the service&apos;s pods to that cluster&apos;s DNS.
        </Notice>
      )}
    </Panel>
  );
}

export const ServiceDetail = (props: DetailProps) => (
  <ResourceDetail
    {...props}
    kind={exportedServiceKind}
    above={<AtollLink to="services">Services</AtollLink>}
    titleOf={({ spec }) => `${spec.service}.${spec.namespace}`}
  >
    {service => (
      <Columns>
        <Panel title="About">
          <CopyableText isBlock text={dnsNameOf(service.spec)} />
          <Facts
            facts={{
              Ports: formatPorts(service.spec.ports),
              Type: service.spec.type,
              Project: service.spec.project,
              ...serviceFacts(service),
            }}
          />
        </Panel>
        <ReachPanel service={service} />
      </Columns>
    )}
  </ResourceDetail>
);
