import { writeFile } from 'node:fs/promises';
import { generatedFiles } from './generated/generatedFiles';

for (const [path, text] of await generatedFiles(process.cwd())) await writeFile(path, text);
