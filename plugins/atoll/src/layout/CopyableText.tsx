import { ButtonIcon } from '@backstage/ui';
import { RiCheckLine, RiFileCopyLine } from '@remixicon/react';
import { Fragment, ReactNode, useState } from 'react';
import useCopyToClipboard from 'react-use/esm/useCopyToClipboard';
import styles from './layout.module.css';

/** A long name then breaks at its dots. */
export const atDots = (text: string) =>
  text.split(/(?=\.)/).map((part, index) => (
    <Fragment key={index}>
      <wbr />
      {part}
    </Fragment>
  ));

interface CopyableTextProps {
  text: string;
  /** For a command: it gets a box of its own. */
  isBlock?: boolean;
  children?: ReactNode;
}

export function CopyableText({ text, isBlock, children }: CopyableTextProps) {
  // Unlike `navigator.clipboard`, it works on plain HTTP too.
  const [, copy] = useCopyToClipboard();
  const [isCopied, setCopied] = useState(false);
  return (
    <div className={isBlock ? styles.block : styles.copyable}>
      {children ?? <code>{isBlock ? text : atDots(text)}</code>}
      <ButtonIcon
        variant="tertiary"
        aria-label={isCopied ? 'Copied' : isBlock ? 'Copy' : `Copy ${text}`}
        icon={isCopied ? <RiCheckLine /> : <RiFileCopyLine />}
        onPress={() => {
          copy(text);
          setCopied(true);
        }}
        onBlur={() => setCopied(false)}
      />
    </div>
  );
}
