import {
  accessRequestKind,
  describeCaller,
  GrantUse,
  KindSummary,
  ResourceName,
  ServiceCaller,
  ServiceUse,
  UNUSED_DAYS,
} from '@atoll/backstage-plugin-atoll-common';
import { useQuery } from '@tanstack/react-query';
import { ASKS_A_CLUSTER } from '../api/LiveCache';
import { useHub } from '../api/queries';
import { List, Note, Notice, Panel } from '../layout/boxes';
import { Loaded } from '../layout/Loaded';
import { Status } from '../layout/Status';
import { When } from '../layout/When';
import { ResourceLink } from '../resources/ResourceLink';

interface Props {
  kind: KindSummary;
  request: ResourceName;
}

function useCallers({ kind, request: { project, name } }: Props) {
  const hub = useHub();
  return useQuery({
    queryKey: [kind.kind, project, name, 'callers'],
    queryFn: () => hub.view<ServiceUse>(kind, { project, name }, 'callers'),
    refetchInterval: 10_000,
    ...ASKS_A_CLUSTER,
  });
}

const callerLines = (callers: ServiceCaller[]) =>
  callers.map(each => (
    <div key={describeCaller(each)}>
      {describeCaller(each)}, last <When time={each.calledAt ?? each.refusedAt ?? ''} />
    </div>
  ));

function Grant({ accessRequest, projects, clusters, callers, isUnused }: GrantUse) {
  const who = projects ? projects.join(', ') || 'no project by itself' : 'every team';
  return (
    <li>
      <Note>
        {accessRequest ? (
          <ResourceLink kind={accessRequestKind.kind} {...accessRequest}>
            An access request
          </ResourceLink>
        ) : (
          'The export'
        )}
        {` admits ${who} on ${clusters.join(', ')}`}
      </Note>
      {callers.length ? (
        callerLines(callers)
      ) : (
        <div>No call from another cluster has been counted</div>
      )}
      {isUnused && (
        <Status tone="warning">{`Unused for ${UNUSED_DAYS} days. Is it still needed?`}</Status>
      )}
    </li>
  );
}

const uncountedNote = ({ uncounted }: ServiceUse) => (
  <Note>
    {uncounted.length > 0 &&
      `Calls from ${uncounted.join(', ')} are not counted. That needs an exports-only set with current agents.`}
  </Note>
);

/** Who has called under each of a request's grants, and who was refused. */
export function CallersPanel(props: Props) {
  return (
    <Panel title="Who calls it">
      <Loaded query={useCallers(props)}>
        {use =>
          use.grants.length ? (
            <>
              <List>
                {use.grants.map(grant => (
                  <Grant key={grant.accessRequest?.project ?? ''} {...grant} />
                ))}
                {use.refused.length > 0 && (
                  <li>
                    <Status tone="bad">Refused</Status>
                    {callerLines(use.refused)}
                  </li>
                )}
              </List>
              {uncountedNote(use)}
            </>
          ) : (
            <Notice>It has no grant now.</Notice>
          )
        }
      </Loaded>
    </Panel>
  );
}

/** Whom a revocation would cut off. */
export function CutOff(props: Props) {
  const { data, error } = useCallers(props);
  if (!data)
    return (
      <div>{error ? `Who calls it is not known: ${error.message}` : 'Looking up who calls it'}</div>
    );
  const callers = new Map(
    data.grants.flatMap(grant => grant.callers).map(each => [describeCaller(each), each]),
  );
  return (
    <div>
      {callers.size
        ? 'These have called it, and lose this grant:'
        : 'No call from another cluster has been counted.'}
      {callerLines([...callers.values()])}
      {uncountedNote(data)}
    </div>
  );
}
