export interface PlannedImport {
  context: string;
  name: string;
  isGlobal: boolean;
}

/** EKS and GKE put the cluster's own name last, and kubeadm puts the user first. */
function nameOf(context: string): string {
  const last = context.startsWith('gke_')
    ? context.split('_').at(-1)
    : context.split(/[/@]/).at(-1);
  const label = (last ?? '').toLowerCase().replace(/[^a-z0-9]+/g, '-');
  return label.slice(0, 58).replace(/^-|-$/g, '') || 'cluster';
}

/** A name for each chosen context. Names follow from the whole file, so another choice keeps them. */
export function planImports(
  all: string[],
  { chosen = all, global = chosen[0] }: { chosen?: string[]; global?: string },
): PlannedImport[] {
  if (!all.length) throw new Error('The kubeconfig has no context');
  const wanted = [...new Set([global ?? [], chosen].flat())];
  const unknown = wanted.find(context => !all.includes(context));
  if (unknown !== undefined)
    throw new Error(`The kubeconfig has no context "${unknown}". It has: ${all.join(', ')}`);

  const names = new Map<string, string>();
  for (const context of all) {
    const taken = new Set(names.values());
    let name = nameOf(context);
    for (let count = 2; taken.has(name); count++) name = `${nameOf(context)}-${count}`;
    names.set(context, name);
  }
  return wanted.map(context => ({
    context,
    name: names.get(context) ?? '',
    isGlobal: context === global,
  }));
}
