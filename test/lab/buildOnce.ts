import { buildCli } from './portal/buildPortal';

export const setup = () => buildCli();
