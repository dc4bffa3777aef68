import versions from './oldest.json';
import { testInstall } from './testInstall';

testInstall({ mountPath: '/platform/fleet', versions });
