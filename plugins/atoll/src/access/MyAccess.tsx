import { accessRequestKind, ProjectAccess } from '@atoll/backstage-plugin-atoll-common';
import { useMayCreate } from '../api/queries';
import { Actions } from '../layout/Actions';
import { Note, Spread, Stack } from '../layout/boxes';
import { CopyableText } from '../layout/CopyableText';
import { Loaded, statusOf } from '../layout/Loaded';
import { Status, Tone } from '../layout/Status';
import { AtollLink, ResourceLink } from '../resources/ResourceLink';
import { RequestAccessDialog } from './RequestAccessDialog';
import { parseServiceName, useAccess } from './useAccess';

const STATES: Record<ProjectAccess['state'], [Tone, string]> = {
  Admitted: ['good', 'can call it'],
  Requested: ['busy', 'has asked to call it'],
  NotAdmitted: ['warning', 'has no grant to call it'],
  Unavailable: ['quiet', 'cannot call it'],
};

function OneProject({ service, rows }: { service: string; rows: ProjectAccess[] }) {
  const [{ project = '', request } = {}] = rows;
  const mayAsk = useMayCreate(accessRequestKind, project);
  const lacks = rows.some(each => each.state === 'NotAdmitted');
  const alike = Map.groupBy(rows, each => `${each.state} ${each.message}`);
  return (
    <Spread>
      <div style={{ flex: '1 1 200px' }}>
        {[...alike].map(([key, same]) => {
          const [{ state = 'Unavailable', message } = {}] = same;
          const [tone, words] = STATES[state];
          return (
            <div key={key}>
              <Status
                tone={tone}
              >{`${project} ${words} from ${same.map(each => each.cluster).join(', ')}`}</Status>
              <Note>{message}</Note>
            </div>
          );
        })}
        {request && (
          <ResourceLink kind={accessRequestKind.kind} project={project} name={request}>
            Open the request
          </ResourceLink>
        )}
        <Note>{lacks && !mayAsk && `An admin of ${project} can request access on this page.`}</Note>
      </div>
      <Actions
        actions={[
          lacks &&
            mayAsk && {
              label: 'Request access',
              look: 'primary',
              open: close => <RequestAccessDialog service={service} rows={rows} onClose={close} />,
            },
        ]}
      />
    </Spread>
  );
}

interface MyAccessProps {
  /** Of the ExportedService. */
  name: string;
  /** With one, an address to copy is shown once a project may call it. */
  port?: number;
  /** If this is one of the caller's projects, the others are left out. */
  project?: string;
}

/** Whether the reader's projects may call a service from their clusters. It needs no role in the exporting project. */
export function MyAccess({ name, port, project }: MyAccessProps) {
  const { service, clusterSet } = parseServiceName(name);
  const query = useAccess(name);
  if (statusOf(query.error) === 403 || query.data?.items.length === 0) {
    return (
      <Spread>
        <Note>{`None of your projects is on a cluster of the set ${clusterSet}.`}</Note>
        <AtollLink to="projects">Ask for a project, or for a cluster</AtollLink>
      </Spread>
    );
  }
  return (
    <Loaded query={query}>
      {({ items }) => {
        const chosen = items.filter(each => each.project === project);
        const rows = chosen.length ? chosen : items;
        return (
          <Stack>
            {[...Map.groupBy(rows, each => each.project)].map(([key, own]) => (
              <OneProject key={key} service={service} rows={own} />
            ))}
            {port && rows.some(each => each.state === 'Admitted') && (
              <CopyableText isBlock text={`${service}.svc.clusterset.local:${port}`} />
            )}
          </Stack>
        );
      }}
    </Loaded>
  );
}
