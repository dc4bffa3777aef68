import { ReactRouterV6PageRouter } from '@backstage/frontend-adapter-react-router-v6';
import { Container } from '@backstage/ui';
import { ReactNode } from 'react';
import { Frame } from './Frame';

export const Page = ({ children }: { children: ReactNode }) => (
  <ReactRouterV6PageRouter>
    <Container pb="6">
      <Frame>{children}</Frame>
    </Container>
  </ReactRouterV6PageRouter>
);
