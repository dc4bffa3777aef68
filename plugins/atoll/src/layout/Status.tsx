import {
  RiAlertFill,
  RiCheckboxCircleFill,
  RiCloseCircleFill,
  RiIndeterminateCircleLine,
  RiTimeLine,
} from '@remixicon/react';
import { ReactNode } from 'react';
import tones from './tones.module.css';

const ICONS = {
  good: RiCheckboxCircleFill,
  busy: RiTimeLine,
  warning: RiAlertFill,
  bad: RiCloseCircleFill,
  quiet: RiIndeterminateCircleLine,
};

export type Tone = keyof typeof ICONS;

/** Each tone has a shape too, for those who do not see the colour. */
export function Status({ tone, children }: { tone: Tone; children: ReactNode }) {
  const Icon = ICONS[tone];
  return (
    <span className={`${tones.status} ${tones[tone]}`}>
      <Icon size={14} aria-hidden />
      {children}
    </span>
  );
}
