import { Box, Button, ButtonIcon, Text } from '@backstage/ui';
import { RiAddLine, RiDeleteBinLine } from '@remixicon/react';
import get from 'lodash/get';
import { useState } from 'react';
import { Note, Stack } from '../layout/boxes';
import { Field, itemPaths } from './Field';
import { FieldInput, Problem } from './FieldInput';

const ITEM = {
  display: 'flex',
  alignItems: 'flex-start',
  gap: 8,
  borderRadius: 'var(--bui-radius-2)',
};
const ITEM_FIELDS = {
  flex: 1,
  display: 'grid',
  gridTemplateColumns: 'repeat(auto-fit, minmax(125px, 1fr))',
  gap: 12,
};

interface FieldsProps {
  fields: Field[];
  document: object;
  /** By path. */
  problems: Map<string, string>;
  focusFirst?: boolean;
  onChange(path: string, value: unknown): void;
}

export function Fields({ fields, focusFirst, ...form }: FieldsProps) {
  const { document, problems, onChange } = form;
  const [added, setAdded] = useState<string>();
  return fields.map((field, position) => {
    const { path, label, items } = field;
    const value: unknown = get(document, path);
    if (!items)
      return (
        <FieldInput
          key={path}
          field={field}
          value={value}
          autoFocus={focusFirst && !position}
          problem={problems.get(path)}
          onChange={next => {
            if (field.excludes && next !== undefined) onChange(field.excludes, undefined);
            onChange(path, next);
          }}
        />
      );

    const list = (value ?? []) as unknown[];
    return (
      <div key={path} role="group" aria-label={label}>
        <Stack>
          <div>
            <Text variant="body-small" weight="bold">
              {label}
            </Text>
            <Note>{field.description}</Note>
            <Problem>{problems.get(path)}</Problem>
          </div>
          {itemPaths(document, field).map((at, index) => (
            <Box
              key={at}
              bg="neutral"
              p="3"
              role="group"
              aria-label={`${items.noun} ${index + 1}`}
              style={ITEM}
            >
              <div style={ITEM_FIELDS}>
                <Fields {...form} fields={items.fields(at)} focusFirst={at === added} />
              </div>
              <ButtonIcon
                variant="tertiary"
                aria-label={`Remove ${items.noun} ${index + 1}`}
                icon={<RiDeleteBinLine />}
                onPress={() => onChange(path, list.toSpliced(index, 1))}
              />
            </Box>
          ))}
          <div>
            <Button
              variant="secondary"
              iconStart={<RiAddLine />}
              onPress={() => {
                setAdded(`${path}[${list.length}]`);
                onChange(path, [...list, items.blank]);
              }}
            >{`Add a ${items.noun}`}</Button>
          </div>
        </Stack>
      </div>
    );
  });
}
