import {
  clusterKind,
  dnsNameOf,
  ExportedService,
  exportedServiceKind,
  exportRequestKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { Select } from '@backstage/ui';
import { CallersPanel } from '../access/Callers';
import { MyAccess } from '../access/MyAccess';
import { parseServiceName } from '../access/useAccess';
import { useCaller, useNames, usePage, useResource } from '../api/queries';
import { Columns, Note, Notice, Panel } from '../layout/boxes';
import { CopyableText } from '../layout/CopyableText';
import { Facts } from '../layout/Facts';
import { statusOf } from '../layout/Loaded';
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
  const namespace = url.get('namespace');
  const namespaces =
    usePage(projectNamespaceKind, {
      filter: [`clusters=${from ?? ''}`],
      limit: 0,
      facets: ['name'],
    }).data?.facets?.name ?? [];
  const where = namespace ? `${namespace} on ${from}` : from;
  return (
    <Panel title="Can my cluster reach it?">
      <Select
        label="Cluster"
        placeholder="Choose where the caller runs"
        search={clusters.length >= 10 || undefined}
        options={clusters.map(id => ({ id, label: id }))}
        value={from ?? null}
        onChange={name => url.set({ from: String(name), namespace: undefined })}
      />
      {from && namespaces.length > 0 && (
        <Select
          label="Namespace"
          placeholder="Any"
          search={namespaces.length >= 10 || undefined}
          options={namespaces.map(id => ({ id, label: id }))}
          value={namespace ?? null}
          onChange={name => url.set({ namespace: String(name) })}
        />
      )}
      {from ? (
        <Diagnosis
          kind={exportedServiceKind}
          name={metadata}
          view="reach"
          query={namespace ? { from, namespace } : { from }}
          verdicts={[`Pods in ${where} can call it`, `Pods in ${where} cannot call it`]}
        />
      ) : (
        <Notice>
          Atoll checks each step from the service&apos;s pods to that cluster&apos;s DNS.
        </Notice>
      )}
    </Panel>
  );
}

/** It shows to those who may see the export's request. */
function OwnersPanel({ service: { spec } }: { service: ExportedService }) {
  const filter = [`service=${spec.service}.${spec.namespace}`];
  const request = usePage(exportRequestKind, { filter }).data?.items.find(
    ({ status }) => status.clusterSet === spec.clusterSet && status.phase !== 'Draft',
  );
  return request && <CallersPanel kind={exportRequestKind} request={request.metadata} />;
}

const ACCESS = 'Can my project call it?';

export function ServiceDetail(props: DetailProps) {
  const { name } = props;
  if (statusOf(useResource(exportedServiceKind, { name }).error) === 403) {
    return (
      <Panel title={ACCESS}>
        <CopyableText isBlock text={`${parseServiceName(name).service}.svc.clusterset.local`} />
        <MyAccess name={name} />
        <Note>Its state and its ports show here once it is exported to one of your clusters.</Note>
      </Panel>
    );
  }
  return (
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
          <Panel title={ACCESS}>
            <MyAccess name={name} port={service.spec.ports[0]?.port} />
          </Panel>
          <OwnersPanel service={service} />
          <ReachPanel service={service} />
        </Columns>
      )}
    </ResourceDetail>
  );
}
