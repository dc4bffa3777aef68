export interface Finding {
  /** What was checked, such as `east: tunnels`. */
  name: string;
  status: 'passed' | 'warning' | 'failed';
  message: string;
  remedy?: string;
}

const finding =
  (status: Finding['status']) =>
  (name: string, message: string, remedy?: string): Finding => ({ name, status, message, remedy });

export const pass = finding('passed');
export const warn = finding('warning');
export const fail = finding('failed');
