import { useApi, useApiHolder } from '@backstage/core-plugin-api';
import { QueryClientProvider } from '@tanstack/react-query';
import { ReactNode, useEffect } from 'react';
import { atollApiRef } from './atollApiRef';
import { LiveCache } from './LiveCache';
import { signalApiRef } from './signalApiRef';

/** Keeps the queries below it current. */
export function LiveData({ children }: { children: ReactNode }) {
  const signals = useApiHolder().get(signalApiRef);
  // Their client needs `crypto.randomUUID`, which a page on plain HTTP lacks.
  const cache = LiveCache.of(useApi(atollApiRef), window.isSecureContext ? signals : undefined);
  useEffect(() => cache.use(), [cache]);
  return <QueryClientProvider client={cache.queries}>{children}</QueryClientProvider>;
}
