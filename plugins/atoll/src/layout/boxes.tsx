import { Box, Text } from '@backstage/ui';
import { ReactNode, useId } from 'react';
import styles from './layout.module.css';

interface Props {
  children?: ReactNode;
}

export const Stack = ({ children }: Props) => <div className={styles.stack}>{children}</div>;

/** Side by side where there is room. */
export const Columns = ({ children }: Props) => <div className={styles.columns}>{children}</div>;

export const Row = ({ children }: Props) => <div className={styles.row}>{children}</div>;

/** The first child on the left, and the last on the right. */
export const Spread = ({ children }: Props) => <div className={styles.spread}>{children}</div>;

export const Note = ({ children }: Props) =>
  children ? <div className={styles.note}>{children}</div> : null;

/** Stands where content would: why there is none, and what to do. */
export const Notice = ({ children }: Props) => <div className={styles.notice}>{children}</div>;

export const List = ({ children }: Props) => <ul className={styles.list}>{children}</ul>;

export function Panel({ title, action, children }: Props & { title: string; action?: ReactNode }) {
  const id = useId();
  return (
    <Box
      as="section"
      bg="neutral"
      p="4"
      aria-labelledby={id}
      style={{ borderRadius: 'var(--bui-radius-3)', minWidth: 0 }}
    >
      <div className={styles.panel}>
        <Spread>
          <Text as="h2" id={id} variant="body-large" weight="bold">
            {title}
          </Text>
          <Row>{action}</Row>
        </Spread>
        {children}
      </div>
    </Box>
  );
}
