import { Button, ButtonIcon, Menu, MenuItem, MenuTrigger } from '@backstage/ui';
import { RiMore2Line } from '@remixicon/react';
import { Row } from './boxes';
import { DialogOpener, useShowDialog } from './Frame';

export interface Action {
  label: string;
  open: DialogOpener;
  /** Default: a plain button. */
  look?: 'primary' | 'menu' | 'danger';
}

/** An action that the caller may not take is passed as `false`. The last two looks go into a menu. */
export function Actions({ actions }: { actions: (Action | false | undefined)[] }) {
  const show = useShowDialog();
  const offered = actions.flatMap(action => action || []);
  const inMenu = offered.filter(({ look }) => look === 'menu' || look === 'danger');
  return (
    <Row>
      {offered
        .filter(action => !inMenu.includes(action))
        .map(({ label, open, look }) => (
          <Button key={label} variant={look ? 'primary' : 'secondary'} onPress={() => show(open)}>
            {label}
          </Button>
        ))}
      {inMenu.length > 0 && (
        <MenuTrigger>
          <ButtonIcon variant="secondary" aria-label="More actions" icon={<RiMore2Line />} />
          <Menu placement="bottom end">
            {inMenu.map(({ label, open, look }) => (
              <MenuItem
                key={label}
                color={look === 'danger' ? 'danger' : undefined}
                onAction={() => show(open)}
              >
                {label}
              </MenuItem>
            ))}
          </Menu>
        </MenuTrigger>
      )}
    </Row>
  );
}
