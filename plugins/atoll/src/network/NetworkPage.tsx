import { clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { TablePagination } from '@backstage/ui';
import { Route, Routes } from 'react-router-dom';
import { useMayCreate, usePage } from '../api/queries';
import { Actions } from '../layout/Actions';
import { Note, Notice, Panel, Spread } from '../layout/boxes';
import { Loaded } from '../layout/Loaded';
import { ByParams } from '../resources/ByParams';
import { ResourceLink } from '../resources/ResourceLink';
import { TableControls } from '../tables/TableControls';
import { pagerOf, useUrlState } from '../tables/useUrlState';
import { SetDialog } from './setActions';
import { SetDetail, setFacts } from './SetDetail';
import { SetState } from './SetState';
import { Topology } from './Topology';

const PAGE_SIZE = 5;

function Sets() {
  const url = useUrlState('sets');
  const mayCreate = useMayCreate(clusterSetKind);
  const search = url.get('q');
  const query = usePage(clusterSetKind, {
    search,
    offset: url.page() * PAGE_SIZE,
    limit: PAGE_SIZE,
  });
  return (
    <>
      <Spread>
        <TableControls what="cluster sets" url={url} facets={[]} />
        <Actions
          actions={[
            mayCreate && {
              label: 'New cluster set',
              look: 'primary',
              open: close => <SetDialog onClose={close} />,
            },
          ]}
        />
      </Spread>
      <Loaded query={query}>
        {({ items, total }) => (
          <>
            {items.map(set => {
              const { Network, Cable } = setFacts(set);
              return (
                <Panel
                  key={set.metadata.uid}
                  title={set.metadata.name}
                  action={
                    <ResourceLink kind={set.kind} {...set.metadata}>
                      Details
                    </ResourceLink>
                  }
                >
                  <Spread>
                    <SetState set={set} />
                    <Note>{`Network: ${Network}. Cable: ${Cable}.`}</Note>
                  </Spread>
                  <Topology set={set} />
                </Panel>
              );
            })}
            {!total && (
              <Notice>
                {search
                  ? 'No cluster sets match.'
                  : 'A cluster set joins clusters into one network. There is none that you may see.'}
              </Notice>
            )}
            {(total > PAGE_SIZE || url.page() > 0) && (
              <TablePagination {...pagerOf(url, PAGE_SIZE, total)} />
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

export const NetworkPage = () => (
  <Routes>
    <Route index element={<Sets />} />
    <Route path=":name" element={<ByParams as={SetDetail} />} />
  </Routes>
);
