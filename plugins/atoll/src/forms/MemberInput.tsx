import { stringifyEntityRef } from '@backstage/catalog-model';
import { useApi } from '@backstage/core-plugin-api';
import { catalogApiRef } from '@backstage/plugin-catalog-react';
import { TextField, TextFieldProps } from '@backstage/ui';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useId } from 'react';

const SHOWN = 20;

interface MemberInputProps extends Pick<
  TextFieldProps,
  'label' | 'description' | 'placeholder' | 'isRequired'
> {
  text: string;
  onText(text: string): void;
}

/** Offers the catalog's users and groups. Other members, such as a ServiceAccount, are typed. */
export function MemberInput({ text, onText, ...props }: MemberInputProps) {
  const catalog = useApi(catalogApiRef);
  const term = text.replace(/^.*[:/]/, '').trim();
  const { data: refs = [] } = useQuery({
    queryKey: ['members', term],
    placeholderData: keepPreviousData,
    async queryFn() {
      const { items } = await catalog.queryEntities({
        filter: { kind: ['User', 'Group'] },
        fullTextFilter: { term, fields: ['metadata.name'] },
        fields: ['kind', 'metadata.name', 'metadata.namespace'],
        orderFields: { field: 'metadata.name', order: 'asc' },
        limit: SHOWN,
      });
      return items.map(stringifyEntityRef);
    },
  });
  // Closing a Combobox can leave its dialog hidden from screen readers, so this is the browser's own list.
  const list = useId();
  return (
    <>
      <TextField
        {...props}
        ref={field => field?.querySelector('input')?.setAttribute('list', list)}
        autoComplete="off"
        value={text}
        onChange={onText}
      />
      <datalist id={list}>
        {refs.map(ref => (
          <option key={ref}>{ref}</option>
        ))}
      </datalist>
    </>
  );
}
