import { onTestFinished } from 'vitest';

/** The page that a running `atollctl login` asks for. */
export const addressToOpen = command =>
  new Promise((resolve, reject) => {
    command.stderr.on('data', chunk => {
      const address = /^Open (http\S+)/m.exec(chunk)?.[1];
      if (address) resolve(address);
    });
    command.catch(reject);
    onTestFinished(() => void command.kill());
  });
