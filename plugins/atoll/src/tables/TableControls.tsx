import { SearchField, Select } from '@backstage/ui';
import { useState } from 'react';
import useDebounce from 'react-use/esm/useDebounce';
import { Row } from '../layout/boxes';
import { UrlState } from './useUrlState';

/** A column to filter by. */
export interface Facet {
  column: string;
  label: string;
  describe?: (value: string) => string;
}

const ANY = ' ';
const SEARCH_FROM = 10;

interface TableControlsProps {
  what: string;
  url: UrlState;
  facets: Facet[];
  values?: Record<string, string[]>;
}

export function TableControls({ what, url, facets, values = {} }: TableControlsProps) {
  // While someone types, the address lags behind.
  const [typed, setTyped] = useState<string>();
  useDebounce(() => typed !== undefined && url.set({ q: typed, page: undefined }), 200, [typed]);
  const search = url.get('q') ?? '';
  if (typed === search) setTyped(undefined);

  return (
    <Row>
      <div style={{ flex: '1 1 160px', maxWidth: 320 }}>
        <SearchField
          aria-label={`Search ${what}`}
          placeholder="Search"
          maxLength={256}
          value={typed ?? search}
          onChange={setTyped}
        />
      </div>
      {facets.map(({ column, label, describe = value => value }) => {
        const chosen = url.get(column);
        const options = [...new Set([...(values[column] ?? []), ...(chosen ? [chosen] : [])])];
        if (!chosen && options.length < 2) return null;
        return (
          <div key={column} style={{ width: 160 }}>
            <Select
              aria-label={`Filter by ${label}`}
              search={options.length >= SEARCH_FROM || undefined}
              options={[
                { id: ANY, label: `Any ${label}` },
                ...options.map(id => ({ id, label: describe(id) })),
              ]}
              value={chosen ?? ANY}
              onChange={value => url.set({ [column]: String(value ?? '').trim(), page: undefined })}
            />
          </div>
        );
      })}
    </Row>
  );
}
