import { Flex, Text } from '@backstage/ui';
import { ReactNode } from 'react';

export function Section(props: { title: string; action?: ReactNode; children: ReactNode }) {
  return (
    <Flex direction="column" gap="2" pt="4" pb="5" role="region" aria-label={props.title}>
      <Flex align="center" justify="between" style={{ minHeight: 32 }}>
        <Text as="h2" variant="title-x-small" weight="bold">
          {props.title}
        </Text>
        {props.action}
      </Flex>
      {props.children}
    </Flex>
  );
}
