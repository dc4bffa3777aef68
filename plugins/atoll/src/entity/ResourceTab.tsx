import { ComponentType } from 'react';
import { ClusterDetail } from '../clusters/ClusterDetail';
import { Notice } from '../layout/boxes';
import { Frame } from '../layout/Frame';
import { NamespaceDetail } from '../namespaces/NamespaceDetail';
import { SetDetail } from '../network/SetDetail';
import { ProjectDetail } from '../projects/ProjectDetail';
import { DetailProps } from '../resources/ResourceDetail';
import { ServiceDetail } from '../services/ServiceDetail';
import { useAtollEntity } from './useAtollEntity';

const DETAILS: [string, ComponentType<DetailProps>][] = Object.entries({
  Cluster: ClusterDetail,
  ClusterSet: SetDetail,
  Project: ProjectDetail,
  ProjectNamespace: NamespaceDetail,
  ExportedService: ServiceDetail,
});

export function ResourceTab() {
  const { kind, target } = useAtollEntity();
  const Detail = DETAILS.find(([name]) => name === kind)?.[1];
  return (
    <Frame>
      {Detail ? (
        <Detail key={target.name} {...target} isEmbedded />
      ) : (
        <Notice>Atoll does not manage this entity.</Notice>
      )}
    </Frame>
  );
}
