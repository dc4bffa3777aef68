import { Container, PluginHeader } from '@backstage/ui';
import { RiBubbleChartLine } from '@remixicon/react';
import { useQueries } from '@tanstack/react-query';
import { lazy, Suspense, useEffect, useRef, useState } from 'react';
import { Navigate, Route, Routes, useLocation } from 'react-router-dom';
import { LiveData } from './api/LiveData';
import { useCaller, useHub } from './api/queries';
import { Frame } from './layout/Frame';
import styles from './layout/layout.module.css';
import { PAGES } from './pages';
import { useAtollPath } from './resources/ResourceLink';

const TABS = PAGES.map(page => ({
  ...page,
  Content: lazy(async () => ({ default: await page.load() })),
}));

/** Those that the caller has a use for, and the one that a link has led to. */
function useShownTabs() {
  const [hub, caller, pathTo, { pathname }] = [
    useHub(),
    useCaller(),
    useAtollPath(),
    useLocation(),
  ];
  const counts = useQueries({
    queries: TABS.map(({ path, shownTo, orWith }) => ({
      queryKey: [orWith?.kind, 'any', path],
      queryFn: async () => (orWith ? (await hub.page(orWith, { limit: 0 })).total : 0),
      enabled: Boolean(caller && !shownTo(caller)),
    })),
  });
  return TABS.filter(
    ({ path, shownTo }, index) =>
      (caller && shownTo(caller)) || counts[index]?.data || pathname.startsWith(pathTo(path)),
  );
}

/** Backstage's header says that its selected tab controls a panel, and renders none. The page is that panel. */
function useTabPanel() {
  const header = useRef<HTMLElement>(null);
  const [panel, setPanel] = useState<object>();
  useEffect(() => {
    const observer = new MutationObserver(follow);
    function follow() {
      const tab = header.current?.querySelector('[role=tab][aria-controls]');
      const id = tab?.getAttribute('aria-controls');
      setPanel(tab ? { role: 'tabpanel', id, 'aria-labelledby': tab.id } : undefined);
    }
    const changes = { subtree: true, childList: true, attributeFilter: ['aria-controls'] };
    if (header.current) observer.observe(header.current, changes);
    follow();
    return () => observer.disconnect();
  }, []);
  return { header, panel };
}

function Tabs() {
  const pathTo = useAtollPath();
  const { header, panel } = useTabPanel();
  const { pathname } = useLocation();
  return (
    <>
      <header ref={header} className={styles.header}>
        <PluginHeader
          title="Atoll"
          icon={<RiBubbleChartLine />}
          titleLink={pathTo('')}
          tabs={useShownTabs().map(({ path, title }) => ({
            id: path,
            label: title,
            href: pathTo(path),
            matchStrategy: 'prefix',
          }))}
        />
      </header>
      <main>
        <Container pb="6" {...panel}>
          {/* A link in a dialog closes it. */}
          <Frame key={pathname}>
            <Suspense>
              <Routes>
                <Route index element={<Navigate to="overview" replace />} />
                {TABS.map(({ path, Content }) => (
                  <Route key={path} path={`${path}/*`} element={<Content />} />
                ))}
              </Routes>
            </Suspense>
          </Frame>
        </Container>
      </main>
    </>
  );
}

/** Atoll's page, for both frontend systems. It draws its own tabs, since they depend on the caller's roles. */
export const AtollTabs = () => (
  <LiveData>
    <Tabs />
  </LiveData>
);
