import { Flex, Text } from '@backstage/ui';
import { CopyableText } from '../layout/CopyableText';

export function ImportHelp() {
  return (
    <Flex direction="column" gap="1">
      <Text as="p">There are no clusters yet. Import the one that will manage the others:</Text>
      <CopyableText text="atollctl import global --global --kubeconfig ~/.kube/config" />
      <Text as="p">Then import each of the others:</Text>
      <CopyableText text="atollctl import east --kubeconfig ~/.kube/config --context east" />
    </Flex>
  );
}
