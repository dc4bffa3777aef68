import { Resource } from '@atoll/backstage-plugin-atoll-common';

export const labelOf = ({ kind, metadata }: Resource) => `${kind.toLowerCase()}/${metadata.name}`;
