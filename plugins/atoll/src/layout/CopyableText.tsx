import { ButtonIcon, Flex } from '@backstage/ui';
import { RiCheckLine, RiFileCopyLine } from '@remixicon/react';
import { useState } from 'react';

export function CopyableText({ text }: { text: string }) {
  const [copied, setCopied] = useState(false);
  return (
    <Flex align="center" gap="1">
      <code style={{ overflowWrap: 'anywhere', whiteSpace: 'pre-wrap' }}>{text}</code>
      <ButtonIcon
        variant="tertiary"
        aria-label={copied ? 'Copied' : 'Copy'}
        icon={copied ? <RiCheckLine /> : <RiFileCopyLine />}
        onPress={() => void navigator.clipboard.writeText(text).then(() => setCopied(true))}
        onBlur={() => setCopied(false)}
      />
    </Flex>
  );
}
