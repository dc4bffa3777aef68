import { ReactRouterV6PageRouter } from '@backstage/frontend-adapter-react-router-v6';
import { Container } from '@backstage/ui';
import { ReactNode, useEffect, useState } from 'react';
import { Frame } from './Frame';

/** Backstage's header says that its selected tab controls a panel, and renders none. This page is that panel. */
function useTabPanelRole() {
  const [tab, setTab] = useState<{ id: string; panel: string }>();
  useEffect(() => {
    const frame = requestAnimationFrame(() => {
      const selected = document.querySelector('[role=tab][aria-selected=true]');
      const panel = selected?.getAttribute('aria-controls');
      if (selected && panel && !document.getElementById(panel)) setTab({ id: selected.id, panel });
    });
    return () => cancelAnimationFrame(frame);
  }, []);
  return tab && { role: 'tabpanel', id: tab.panel, 'aria-labelledby': tab.id };
}

export const Page = ({ children }: { children: ReactNode }) => (
  <ReactRouterV6PageRouter>
    <Container pb="6" {...useTabPanelRole()}>
      <Frame>{children}</Frame>
    </Container>
  </ReactRouterV6PageRouter>
);
