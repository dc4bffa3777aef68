import { testInstall } from './testInstall';

testInstall({ mountPath: '/atoll' });
