import { stringify } from 'yaml';

/** An action's examples: one template with the one step. */
export const examplesOf = (
  description: string,
  step: { id: string; action: string; input: object },
) => [{ description, example: stringify({ steps: [step] }) }];
