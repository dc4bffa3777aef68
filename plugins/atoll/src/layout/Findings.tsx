import { List, Note, Spread } from './boxes';
import { Status, Tone } from './Status';

export interface Finding {
  name: string;
  status: string;
  message?: string;
  remedy?: string;
}

const TONES: Record<string, Tone> = {
  passed: 'good',
  done: 'good',
  running: 'busy',
  warning: 'warning',
  failed: 'bad',
};

/** The steps of a preflight, a diagnosis or a change. */
export function Findings({ findings }: { findings: Finding[] }) {
  return (
    <List>
      {findings.map(({ name, status, message, remedy }, index) => (
        <li key={index} style={{ paddingBlock: 4 }}>
          <Spread>
            <span>{name}</span>
            <Status tone={TONES[status.toLowerCase()] ?? 'quiet'}>
              {status.replace(/./, first => first.toUpperCase())}
            </Status>
          </Spread>
          <Note>{remedy ? `${message}. ${remedy}` : message}</Note>
        </li>
      ))}
    </List>
  );
}
