export { diagnose, type SetAccess } from './diagnose';
export type { Finding } from './Finding';
export { parseQuestion, type Question } from './parseQuestion';
export { MESH_NAMESPACE, readIdentity } from './readMember';
export { tunnelProblem } from './tunnelProblem';
