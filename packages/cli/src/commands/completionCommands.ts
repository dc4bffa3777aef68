import { exportedServiceKind } from '@atoll/backstage-plugin-atoll-common';
import { Argument, Command } from 'commander';
import { Fit, whatFits } from '../completion/whatFits';
import { connectToHub } from '../hub/connectToHub';
import { findKind } from '../hub/findKind';

const PATIENCE_MS = 2_000;

const SCRIPTS = {
  bash: `_atollctl() {
  local word
  COMPREPLY=()
  while read -r word; do COMPREPLY+=("$word"); done < <(atollctl __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _atollctl atollctl`,
  zsh: `#compdef atollctl
_atollctl() {
  local -a found
  found=(\${(f)"$(atollctl __complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (($#found)); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _atollctl ]]; then _atollctl; else compdef _atollctl atollctl; fi`,
  fish: `function __atollctl
  set -l typed (commandline -opc)
  set -l partial (commandline -ct)
  set -l found (atollctl __complete -- $typed[2..] "$partial" 2>/dev/null)
  if set -q found[1]; printf '%s\\n' $found; else; __fish_complete_path "$partial"; end
end
complete -c atollctl -f -a '(__atollctl)'`,
};

export const completionCommand = new Command('completion')
  .description('Prints a script that has your shell complete commands, options, kinds and names')
  .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
  .action((shell: keyof typeof SCRIPTS) => console.log(SCRIPTS[shell]));

async function askHub(ask: NonNullable<Fit['ask']>): Promise<string[]> {
  const hub = connectToHub();
  if (ask === 'kinds') return (await hub.kinds()).map(({ kind }) => kind.toLowerCase());
  const items = await hub.list(await findKind(hub, ask.kind), { project: ask.project });
  // Commands take a service without its cluster set.
  return items.map(({ kind, metadata: { name } }) =>
    kind === exportedServiceKind.kind ? name.split('.', 2).join('.') : name,
  );
}

/** The scripts call it with the words up to the cursor. */
export const completeCommand = new Command('__complete')
  .argument('[words...]')
  .action(async (words: string[], _options: unknown, { parent }: Command) => {
    const partial = words.at(-1)?.replace(/^=$/, '') ?? '';
    const fit = parent ? whatFits(parent, words.slice(0, -1), partial) : {};
    // A hub that is away must not block the prompt.
    setTimeout(() => process.exit(), PATIENCE_MS).unref();
    const found = fit.ask ? await askHub(fit.ask) : (fit.words ?? []);
    for (const word of new Set(found.map(each => `${fit.prefix ?? ''}${each}`)))
      if (word.startsWith(partial)) console.log(word);
  });
