import { useApi } from '@backstage/core-plugin-api';
import { QueryClientProvider } from '@tanstack/react-query';
import { ReactNode, useEffect } from 'react';
import { atollApiRef } from './atollApiRef';
import { LiveCache } from './LiveCache';

/** Keeps the queries below it current. */
export function LiveData({ children }: { children: ReactNode }) {
  const cache = LiveCache.of(useApi(atollApiRef));
  useEffect(() => cache.use(), [cache]);
  return <QueryClientProvider client={cache.queries}>{children}</QueryClientProvider>;
}
