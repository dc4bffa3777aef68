import { useSearchParams } from 'react-router-dom';

/** The query parameters `<id>.<key>`, so that several parts of a page keep their state in its address. */
export function useUrlState(id: string) {
  const [params, setParams] = useSearchParams();
  const get = (key: string) => params.get(`${id}.${key}`) ?? undefined;
  return {
    get,
    /** Counted from 0. */
    page: (key = 'page') => Math.max(Math.trunc(Number(get(key))) || 1, 1) - 1,
    set(changes: Record<string, string | number | undefined>) {
      const next = new URLSearchParams(params);
      for (const [key, value] of Object.entries(changes)) {
        if (value) next.set(`${id}.${key}`, String(value));
        else next.delete(`${id}.${key}`);
      }
      setParams(next, { replace: true });
    },
  };
}

export type UrlState = ReturnType<typeof useUrlState>;

/** What `TablePagination` takes. */
export function pagerOf(url: UrlState, pageSize: number, totalCount: number, key = 'page') {
  const page = url.page(key);
  const lastPage = Math.ceil(totalCount / pageSize);
  return {
    pageSize,
    totalCount,
    offset: page * pageSize,
    showPageSizeOptions: false,
    hasPreviousPage: page > 0,
    hasNextPage: page + 1 < lastPage,
    onPreviousPage: () => url.set({ [key]: page > 1 ? Math.min(page, lastPage) : undefined }),
    onNextPage: () => url.set({ [key]: page + 2 }),
  };
}
