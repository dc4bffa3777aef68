/** Nothing is exported from these or imported into them, whatever a record says. */
export const isSystemNamespace = (name: string) => /^(kube-|atoll-|openshift($|-))/.test(name);
