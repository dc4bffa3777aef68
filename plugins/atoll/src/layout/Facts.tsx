import { Fragment, ReactNode } from 'react';
import styles from './layout.module.css';

/** Labelled values. Those that are missing are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  const known = Object.entries(facts).filter(([, value]) =>
    Array.isArray(value) ? value.length : value,
  );
  if (!known.length) return null;
  return (
    <dl className={styles.facts}>
      {known.map(([label, value]) => (
        <Fragment key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

export const lines = (texts: string[] = []) => texts.map(text => <div key={text}>{text}</div>);
