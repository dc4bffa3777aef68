import { ProxiedSignInPage } from '@backstage/core-components';
import { IdentityApi } from '@backstage/core-plugin-api';
import { SignInPageProps } from '@backstage/plugin-app-react';
import { Button, Card, CardBody, Flex, Text } from '@backstage/ui';
import { useState } from 'react';

const STORAGE_KEY = 'atoll-demo-user';

export function DemoSignInPage({ users, onSignInSuccess }: SignInPageProps & { users: string[] }) {
  const [user, setUser] = useState(localStorage.getItem(STORAGE_KEY) ?? '');

  if (users.includes(user)) {
    const remember = (identity: IdentityApi) => {
      localStorage.setItem(STORAGE_KEY, user);
      identity.signOut = async () => localStorage.removeItem(STORAGE_KEY);
      onSignInSuccess(identity);
    };
    const headers = { 'x-demo-user': user };
    return <ProxiedSignInPage provider="demo" headers={headers} onSignInSuccess={remember} />;
  }

  return (
    <Flex align="center" justify="center" style={{ minHeight: '100vh' }}>
      <Card style={{ width: 360 }}>
        <CardBody>
          <Flex direction="column" gap="3" p="3">
            <Text as="h1" variant="title-medium" weight="bold">
              Atoll
            </Text>
            <Text as="p" color="secondary">
              Choose a user of the lab. To change later, sign out under Settings.
            </Text>
            {users.map(name => (
              <Button key={name} variant="secondary" size="medium" onPress={() => setUser(name)}>
                {`Sign in as ${name}`}
              </Button>
            ))}
          </Flex>
        </CardBody>
      </Card>
    </Flex>
  );
}
