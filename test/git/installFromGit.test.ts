import { testInstall } from '../pack/testInstall';

// Yarn clones the last commit, so changes that are not committed are not tested.
testInstall({ mountPath: '/atoll', fromGit: true });
