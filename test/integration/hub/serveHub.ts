// Runs a TestHub as a process of its own, with the settings in the file that its argument names.
import { readFile } from 'node:fs/promises';
import { TestHub } from './TestHub';

const { port, ...options } = JSON.parse(await readFile(process.argv[2], 'utf8'));
await Object.assign(new TestHub(options), { port }).start();
