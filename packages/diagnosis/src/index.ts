export { diagnose, type SetAccess } from './diagnose';
export type { Finding } from './Finding';
export { nodeProblem } from './nodeProblem';
export { parseQuestion, type Question } from './parseQuestion';
export { readIdentity } from './readMember';
export { tunnelProblem } from './tunnelProblem';
