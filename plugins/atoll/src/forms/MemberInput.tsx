import { stringifyEntityRef } from '@backstage/catalog-model';
import { useApi } from '@backstage/core-plugin-api';
import { catalogApiRef } from '@backstage/plugin-catalog-react';
import { Combobox, TextFieldProps } from '@backstage/ui';
import { keepPreviousData, useQuery } from '@tanstack/react-query';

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
        fullTextFilter: { term, fields: ['metadata.name', 'spec.profile.displayName'] },
        fields: ['kind', 'metadata.name', 'metadata.namespace'],
        orderFields: { field: 'metadata.name', order: 'asc' },
        limit: SHOWN,
      });
      return items.map(stringifyEntityRef);
    },
  });
  return (
    <Combobox
      {...props}
      allowsCustomValue
      menuTrigger="input"
      options={refs.map(id => ({ id, label: id }))}
      search={{ mode: 'server', inputValue: text, onInputChange: onText }}
      value={refs.includes(text) ? text : null}
      onChange={ref => ref && onText(String(ref))}
    />
  );
}
