import { buildCli } from './lab';

export const setup = () => buildCli();
