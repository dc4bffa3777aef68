import {
  dnsNameOf,
  exportedServiceKind,
  exportRequestKind,
} from '@atoll/backstage-plugin-atoll-common';
import { Route, Routes } from 'react-router-dom';
import { Note, Panel } from '../layout/boxes';
import { atDots, CopyableText } from '../layout/CopyableText';
import { TemplateButton } from '../layout/TemplateButton';
import { ByParams } from '../resources/ByParams';
import { formatPorts } from '../resources/formatting';
import { clusterLinks, ResourceLink } from '../resources/ResourceLink';
import { ResourceTable, STATE_COLUMN } from '../resources/ResourceTable';
import { ServiceDetail } from './ServiceDetail';

const Services = () => (
  <Panel
    title="Exported services"
    action={
      <TemplateButton makes={exportRequestKind} template="atoll-export-service">
        Export a service
      </TemplateButton>
    }
  >
    <ResourceTable
      kind={exportedServiceKind}
      what="services"
      facets={[
        { column: 'project', label: 'project' },
        { column: 'consumers', label: 'caller', describe: name => `From ${name}` },
      ]}
      columns={[
        {
          label: 'DNS name',
          sort: 'dns',
          width: 3,
          cell: ({ kind, metadata, spec }) => (
            <>
              <CopyableText text={dnsNameOf(spec)}>
                <ResourceLink kind={kind} name={metadata.name}>
                  {atDots(dnsNameOf(spec))}
                </ResourceLink>
              </CopyableText>
              <Note>{formatPorts(spec.ports)}</Note>
            </>
          ),
        },
        { label: 'Project', sort: 'project', isMinor: true, cell: ({ spec }) => spec.project },
        {
          label: 'Runs in',
          sort: 'clusters',
          width: 1.2,
          cell: ({ spec }) => clusterLinks(spec.clusters),
        },
        {
          label: 'Callers',
          sort: 'consumers',
          width: 1.2,
          cell: ({ spec }) => clusterLinks(spec.consumers),
        },
        { ...STATE_COLUMN, width: 1.5 },
      ]}
      empty="No service is exported from or to your projects' clusters. The catalog lists all others."
    />
  </Panel>
);

export const ServicesPage = () => (
  <Routes>
    <Route index element={<Services />} />
    <Route path=":name" element={<ByParams as={ServiceDetail} />} />
  </Routes>
);
