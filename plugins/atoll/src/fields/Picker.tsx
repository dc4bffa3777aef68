import { FieldExtensionComponentProps } from '@backstage/plugin-scaffolder-react';
import { Flex, Select, Text } from '@backstage/ui';
import { useEffect } from 'react';

interface Choice {
  id: string;
  description?: string;
}

export type FieldProps = FieldExtensionComponentProps<string | string[], { among?: string }>;

export interface Choices {
  /** Missing until they are known. */
  choices?: Choice[];
  error?: Error | null;
  /** Says why there are none, and what to do. */
  none: string;
}

const SEARCH_FROM = 8;

/** What has been entered in the form's other fields. */
export function answersOf({ formContext }: FieldProps) {
  type Answers = { project?: string; namespace?: string; clusters?: string[] };
  return (formContext as { formData?: Answers } | undefined)?.formData ?? {};
}

/** One name, or several if the field is an array. A name that is no longer on offer is dropped. */
export function Picker({ field, choices, error, none }: { field: FieldProps } & Choices) {
  const { schema, formData, required, rawErrors, onChange } = field;
  const isList = schema.type === 'array';
  const chosen = [formData ?? []].flat();
  const set = (ids: string[]) => {
    onChange(isList ? ids : ids[0]);
  };

  const kept = choices?.filter(choice => chosen.includes(choice.id));
  useEffect(() => {
    if (kept && kept.length !== chosen.length) set(kept.map(choice => choice.id));
    else if (required && !chosen.length && choices?.length === 1) set(choices.map(c => c.id));
  });

  const options = (choices ?? []).map(choice => ({ ...choice, label: choice.id }));
  // With none chosen, a list stands for all of them.
  const notes = ((isList && !chosen.length ? choices?.slice(0, SEARCH_FROM) : kept) ?? []).filter(
    choice => choice.description,
  );
  return (
    <Flex direction="column" gap="1" py="3">
      <Select
        label={schema.title}
        description={choices?.length === 0 ? none : schema.description}
        size="medium"
        isRequired={required}
        validationBehavior="aria"
        isInvalid={Boolean(rawErrors?.length)}
        isDisabled={!options.length}
        search={options.length >= SEARCH_FROM || undefined}
        options={options}
        selectionMode={isList ? 'multiple' : 'single'}
        value={isList ? chosen : (chosen[0] ?? null)}
        onChange={value => set([value ?? []].flat().map(String))}
      />
      {notes.map(({ id, description }) => (
        <Text key={id} variant="body-small" color="secondary">{`${id}: ${description}`}</Text>
      ))}
      {error && <Text color="danger">{error.message}</Text>}
    </Flex>
  );
}
