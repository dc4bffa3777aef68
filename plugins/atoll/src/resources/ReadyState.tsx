import { isReady, readyCondition, Resource } from '@atoll/backstage-plugin-atoll-common';
import { Flex, Text } from '@backstage/ui';

/** `AwaitingApproval` reads "Awaiting approval". */
const inWords = (reason: string) => reason.replace(/(?<=.)[A-Z]/g, s => ` ${s.toLowerCase()}`);

export function ReadyState({ resource }: { resource: Resource }) {
  const { reason = 'Pending', message } = readyCondition(resource) ?? {};
  const ready = isReady(resource);
  return (
    <Flex direction="column" gap="0.5" style={{ whiteSpace: 'normal' }}>
      <Text color={ready ? 'success' : 'warning'} weight="bold">
        {!ready && reason === 'Ready' ? 'Updating' : inWords(reason)}
      </Text>
      <Text variant="body-small" color="secondary">
        {message}
      </Text>
    </Flex>
  );
}
