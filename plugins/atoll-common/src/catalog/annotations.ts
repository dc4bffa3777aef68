/** On every entity that Atoll makes: the kind of the resource behind it. */
export const KIND_ANNOTATION = 'atoll.dev/kind';
/** The name of that resource. */
export const NAME_ANNOTATION = 'atoll.dev/name';
/** Its project, for kinds that are inside one. */
export const PROJECT_ANNOTATION = 'atoll.dev/project';
/** On a project's System: its clusters' entity references, separated by commas. */
export const CLUSTERS_ANNOTATION = 'atoll.dev/clusters';
/** On an exported service. */
export const DNS_NAME_ANNOTATION = 'atoll.dev/dns-name';
/** On an exported service: the entity references of the projects that its grants name, separated by commas. */
export const CALLERS_ANNOTATION = 'atoll.dev/callers';
/** On an exported service: such as `80/TCP,53/UDP`. */
export const PORTS_ANNOTATION = 'atoll.dev/ports';

/**
 * On a project's namespaces. In a label selector, Atoll's proxy reads it as "everything in that
 * project's namespaces".
 */
export const PROJECT_LABEL = 'atoll.dev/project';

/** People put these on a Component: exported services as `<service>.<namespace>`, separated by commas. */
export const PROVIDES_ANNOTATION = 'atoll.dev/provides';
export const CONSUMES_ANNOTATION = 'atoll.dev/consumes';
