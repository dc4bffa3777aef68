import { Box } from '@backstage/ui';
import { useState } from 'react';
import { TypedYaml } from '../forms/Field';
import { FieldInput } from '../forms/FieldInput';
import { parsePairs } from '../forms/parsePairs';
import { FieldProps } from './Picker';

/** Labels or annotations, typed as lines. The form's own field for an object loses what is typed after a key. */
export function Pairs({ schema, formData, onChange }: FieldProps) {
  const [value, setValue] = useState<unknown>(formData);
  const [problem, setProblem] = useState<string>();
  function change(typed: unknown) {
    const text = typed instanceof TypedYaml ? typed.text : '';
    setValue(typed);
    try {
      onChange(parsePairs(text) as FieldProps['formData']);
      setProblem(undefined);
    } catch {
      // As text it fails the form's own check, so it is not dropped unseen.
      onChange(text);
      setProblem('must have one on each line, such as team=shop');
    }
  }
  const { title: label = '', description } = schema;
  return (
    <Box py="3">
      <FieldInput
        field={{ path: '', type: 'pairs', label, description }}
        value={value}
        problem={problem}
        onChange={change}
      />
    </Box>
  );
}
