import styles from './layout.module.css';
import tones from './tones.module.css';

/** From here on, a budget counts as nearly spent. */
export const NEARLY_FULL = 80;

interface MeterProps {
  label: string;
  text: string;
  /** In percent. */
  used: number;
  reserved?: number;
  /** Then full is good. */
  isProgress?: boolean;
}

export function Meter({ label, text, used, reserved = 0, isProgress }: MeterProps) {
  const fullest = Math.max(used, reserved);
  const tone = isProgress
    ? 'busy'
    : used >= 100
      ? 'bad'
      : fullest >= NEARLY_FULL
        ? 'warning'
        : 'busy';
  return (
    <div>
      <div className={styles.spread} style={{ minHeight: 0, rowGap: 0 }}>
        <span>{label}</span>
        <span className={styles.note}>{text}</span>
      </div>
      <div
        role={isProgress ? 'progressbar' : 'meter'}
        aria-label={label}
        aria-valuenow={Math.min(fullest, 100)}
        aria-valuetext={text}
        className={`${tones.meter} ${tones[tone]}`}
      >
        <span className={tones.reserved} style={{ width: `${reserved}%` }} />
        <span style={{ width: `${used}%` }} />
      </div>
    </div>
  );
}
