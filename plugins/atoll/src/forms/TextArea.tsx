import { FieldLabel } from '@backstage/ui';
import { useId } from 'react';
import styles from '../layout/layout.module.css';

interface TextAreaProps {
  label: string;
  description?: string;
  placeholder?: string;
  isRequired?: boolean;
  isInvalid?: boolean;
  autoFocus?: boolean;
  'aria-describedby'?: string;
  rows?: number;
  value: string;
  onChange(value: string): void;
}

/** Backstage's own is newer than the oldest Backstage that Atoll runs on. */
export function TextArea(props: TextAreaProps) {
  const { label, description, placeholder, isRequired, autoFocus, rows = 3, value } = props;
  const id = useId();
  return (
    <div>
      <FieldLabel
        htmlFor={id}
        label={label}
        secondaryLabel={isRequired ? 'Required' : undefined}
        description={description}
      />
      <textarea
        {...{ id, placeholder, autoFocus, rows, value }}
        className={styles.textArea}
        aria-required={isRequired}
        aria-invalid={props.isInvalid}
        aria-describedby={props['aria-describedby']}
        onChange={event => props.onChange(event.target.value)}
      />
    </div>
  );
}
