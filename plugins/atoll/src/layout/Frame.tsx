import { createContext, ReactNode, useContext, useState } from 'react';
import { LiveData } from '../api/LiveData';
import styles from './layout.module.css';

export type DialogOpener = (close: () => void) => ReactNode;

const ShowDialog = createContext<(open: DialogOpener) => void>(() => {});

/** A dialog keeps what it was opened with, and outlasts the row that opened it. */
export const useShowDialog = () => useContext(ShowDialog);

/** Goes around each page, tab and card. */
export function Frame({ children }: { children: ReactNode }) {
  const [dialog, setDialog] = useState<ReactNode>();
  return (
    <LiveData>
      <ShowDialog.Provider value={open => setDialog(open(() => setDialog(undefined)))}>
        <div className={`${styles.root} ${styles.stack}`}>{children}</div>
        {dialog}
      </ShowDialog.Provider>
    </LiveData>
  );
}
