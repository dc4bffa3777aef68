import { Select, Switch, TextField } from '@backstage/ui';
import upperFirst from 'lodash/upperFirst';
import { useId } from 'react';
import { stringify } from 'yaml';
import { Note } from '../layout/boxes';
import { Status } from '../layout/Status';
import { Field, TypedYaml } from './Field';
import { MemberInput } from './MemberInput';
import { TextArea } from './TextArea';

const SEARCH_FROM = 10;
const NONE = ' ';
const WIDE: Field['type'][] = ['member', 'pairs', 'yaml'];

interface FieldInputProps {
  field: Field;
  value: unknown;
  problem?: string;
  autoFocus?: boolean;
  onChange(value: unknown): void;
}

export const Problem = ({ id, children }: { id?: string; children?: string }) =>
  children && (
    <div id={id} role="alert" style={{ marginTop: 4 }}>
      <Note>
        <Status tone="bad">
          {children
            .replace(/^(is|must|may|needs|does|do|cannot)\b/, 'This $1')
            .replace(/^(the|asked|project|there) /, word => upperFirst(word))}
        </Status>
      </Note>
    </div>
  );

export function FieldInput({ field, value, problem, autoFocus, onChange }: FieldInputProps) {
  const { type, label, description, placeholder, isRequired } = field;
  const id = useId();
  const shared = {
    label,
    description,
    placeholder,
    isRequired,
    autoFocus,
    isInvalid: Boolean(problem),
    validationBehavior: 'aria',
    'aria-describedby': problem && id,
  } as const;
  const text = typeof value === 'string' || typeof value === 'number' ? String(value) : '';

  function input() {
    if (field.options) {
      const options = field.options.map(each =>
        typeof each === 'string' ? { id: each, label: each } : { label: each.id, ...each },
      );
      const search = options.length >= SEARCH_FROM || undefined;
      if (type === 'several')
        return (
          <Select
            {...shared}
            selectionMode="multiple"
            search={search}
            options={options}
            value={(value ?? []) as string[]}
            onChange={onChange}
          />
        );
      const none = isRequired ? [] : [{ id: NONE, label: placeholder ?? 'None' }];
      return (
        <Select
          {...shared}
          search={search}
          options={[...none, ...options]}
          value={text || (none[0]?.id ?? null)}
          onChange={key => onChange(key === NONE ? undefined : key)}
        />
      );
    }
    switch (type) {
      case 'switch':
        return (
          <>
            <Switch
              label={label}
              isSelected={(value ?? field.preset) === true}
              onChange={onChange}
            />
            <Note>{description}</Note>
          </>
        );
      case 'pairs':
      case 'yaml': {
        const saved = value === undefined ? '' : stringify(value).replace(/^\{\}\n$/, '');
        return (
          <TextArea
            {...shared}
            rows={type === 'pairs' ? 2 : 4}
            value={value instanceof TypedYaml ? value.text : saved}
            onChange={typed => onChange(typed ? new TypedYaml(typed) : undefined)}
          />
        );
      }
      case 'member':
        return (
          <MemberInput {...shared} text={text} onText={typed => onChange(typed || undefined)} />
        );
      case 'long':
        return (
          <TextArea {...shared} value={text} onChange={typed => onChange(typed || undefined)} />
        );
      default: {
        // What is no number is sent as typed, and the hub says so.
        const read = (typed: string) =>
          type === 'number' && String(Number(typed)) === typed && typed !== 'NaN'
            ? Number(typed)
            : typed;
        return (
          <TextField
            {...shared}
            autoComplete="off"
            inputMode={type && 'numeric'}
            value={text}
            onChange={typed => onChange(typed ? read(typed) : undefined)}
          />
        );
      }
    }
  }

  return (
    <div style={{ minWidth: 0, gridColumn: WIDE.includes(type) ? 'span 2' : undefined }}>
      {input()}
      <Problem id={id}>{problem}</Problem>
    </div>
  );
}
