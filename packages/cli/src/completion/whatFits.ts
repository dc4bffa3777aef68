import { Argument, Command, Option } from 'commander';

/** What may come next on a command line. With neither, the shell offers files. */
export interface Fit {
  words?: string[];
  /** Only the hub knows: its kinds, or the names of one kind. */
  ask?: 'kinds' | { kind: string; project?: string };
  /** Goes before each word. */
  prefix?: string;
}

/** By the name of an argument, or of an option's value. */
const KINDS: Record<string, string> = {
  project: 'projects',
  cluster: 'clusters',
  set: 'clustersets',
  namespace: 'projectnamespaces',
  install: 'extensioninstalls',
  from: 'clusters',
  service: 'exportedservices',
};

/** @param typed The words before the one that is being completed, without the program's name. */
export function whatFits(program: Command, typed: string[], partial: string): Fit {
  const visible = (of: Command) => of.createHelp();
  const [, option, value = ''] = /^(--[^=]+)=(.*)/.exec(partial) ?? [];
  if (option) {
    const fit = whatFits(program, [...typed, option], value);
    return { ...fit, prefix: `${option}=${fit.prefix ?? ''}` };
  }
  // Bash makes a word of the `=` in `--project=shop`.
  const [name, ...rest] = typed.flatMap(word => word.split('=')).filter(Boolean);
  const command = program.commands.find(each => each.name() === name) ?? program;
  if (partial.startsWith('-'))
    return {
      words: visible(command)
        .visibleOptions(command)
        .flatMap(each => each.long ?? []),
    };
  if (command === program)
    return {
      words: visible(program)
        .visibleCommands(program)
        .map(each => each.name()),
    };

  const operands: string[] = [];
  let project: string | undefined;
  let open: Option | undefined;
  for (const word of rest) {
    if (word.startsWith('-') && word !== '-') {
      open = command.options.find(each => each.required && [each.long, each.short].includes(word));
    } else if (open) {
      if (open.name() === 'project') project = word;
      if (!open.variadic) open = undefined;
    } else {
      operands.push(word);
    }
  }

  const { registeredArguments: all } = command;
  const argument: Argument | undefined = all[operands.length] ?? all.find(each => each.variadic);
  const next = open ?? argument;
  if (next?.argChoices) return { words: next.argChoices };
  if (!open && argument?.name() === 'kind') return { ask: 'kinds' };
  if (!open && argument?.name() === '[kind/]name') {
    const [prefix, kind = 'exportrequests'] = /^([^/]+)\//.exec(partial) ?? [];
    return { ask: { kind, project }, prefix };
  }
  const named = !open && argument && all[0]?.name() === 'kind' ? operands[0] : undefined;
  const kind = named ?? KINDS[next?.name() ?? ''];
  return kind ? { ask: { kind, project } } : {};
}
