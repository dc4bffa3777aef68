import { PluginHeader } from '@backstage/ui';
import { RiBubbleChartLine } from '@remixicon/react';
import { lazy, Suspense } from 'react';
import { Navigate, Route, Routes } from 'react-router-dom';
import { Page } from '../layout/Page';
import { PAGES } from '../pages';
import { useAtollPath } from '../resources/ResourceLink';

const TABS = PAGES.map(page => ({
  ...page,
  Content: lazy(async () => ({ default: await page.load() })),
}));

/** The new frontend system draws this header and these routes itself. */
export function LegacyPage() {
  const pathTo = useAtollPath();
  return (
    <>
      <PluginHeader
        title="Atoll"
        icon={<RiBubbleChartLine />}
        titleLink={pathTo('')}
        tabs={TABS.map(({ path, title }) => ({
          id: path,
          label: title,
          href: pathTo(path),
          matchStrategy: 'prefix',
        }))}
      />
      <main>
        <Routes>
          <Route index element={<Navigate to="overview" replace />} />
          {TABS.map(({ path, Content }) => (
            <Route
              key={path}
              path={`${path}/*`}
              element={
                <Page key={path}>
                  <Suspense>
                    <Content />
                  </Suspense>
                </Page>
              }
            />
          ))}
        </Routes>
      </main>
    </>
  );
}
