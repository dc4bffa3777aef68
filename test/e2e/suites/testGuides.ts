import { cp, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import escapeRegExp from 'lodash/escapeRegExp';
import { expect, onTestFinished, test } from 'vitest';
import { ATOLLCTL, ROOT } from '../../lab';

const DOCS = join(ROOT, 'docs');
const MARK = '--- next command ---';

const pages = await Promise.all(
  (await readdir(DOCS))
    .filter(name => name.endsWith('.md'))
    .map(async name => [name, await readFile(join(DOCS, name), 'utf8')]),
);

const stepsOf = text =>
  [...text.matchAll(/^```console\n(.*?)^```/gms)]
    .flatMap(([, block]) => block.split(/^\$ /m).slice(1))
    .map(step => step.trim().split('\n'))
    .map(([command, ...output]) => ({ command, output }));

/** Each line that the guide shows is printed, whole and in this order. */
const patternOf = lines =>
  new RegExp(
    lines
      .filter(line => line !== '...')
      .map(line => line.split('...').map(escapeRegExp).join('.*').replace(/ +/g, ' +'))
      .map(line => `^${line}$`)
      .join('[^]*'),
    'm',
  );

/** Runs every `console` block of the manual, in one shell for each page. */
export function testGuides(shared) {
  test.for(pages.filter(([, text]) => stepsOf(text).length))('%s', async ([name, page]) => {
    const { lab, portal, atollctl } = shared.demo;
    const cwd = await mkdtemp(join(tmpdir(), 'atoll-guide-'));
    // Other tests have a project `shop` in this lab.
    const project = name.slice(0, 4);
    const renamed = text => text.replace(/\bshop\b(?<!team-shop)/g, project);
    onTestFinished(async () => {
      await rm(cwd, { recursive: true, force: true });
      if (page.includes('project/shop'))
        await atollctl('admin', ['delete', 'project', project, '--cascade', '--yes', '--wait']);
    });
    const examples = join(cwd, 'docs/examples');
    await cp(join(DOCS, 'examples'), examples, { recursive: true });
    for (const file of (await readdir(examples)).map(each => join(examples, each)))
      await writeFile(file, renamed(await readFile(file, 'utf8')));

    const bin = join(cwd, '.atoll/bin');
    await mkdir(bin, { recursive: true });
    // The second is a stand-in, which only gives tokens.
    const scripts = { atollctl: `exec node ${ATOLLCTL} "$@"`, 'atoll-lab': 'printenv TOKEN_$2' };
    for (const [file, line] of Object.entries(scripts))
      await writeFile(join(bin, file), `#!/bin/sh\n${line}`, { mode: 0o755 });
    const env = {
      PATH: `${bin}:${process.env.PATH}`,
      KUBECONFIG: lab.kubeconfigPath,
      ATOLL_URL: portal.url,
      ATOLL_TOKEN: await portal.token('admin'),
      TOKEN_owner: await portal.token('owner'),
      TOKEN_developer: await portal.token('developer'),
    };

    const steps = stepsOf(renamed(page));
    const script = steps.map(({ command }) => `${command}\necho '${MARK}'`).join('\n');
    const printed = (await execa('bash', ['-ec', script], { cwd, env })).stdout.split(MARK);
    for (const [index, { command, output }] of steps.entries()) {
      if (output.length) expect.soft(printed[index], command).toMatch(patternOf(output));
      else expect.soft(printed[index].trim(), command).toBe('');
    }
  });
}
