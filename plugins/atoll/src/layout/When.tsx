import { DateTime } from 'luxon';
import useInterval from 'react-use/esm/useInterval';
import useUpdate from 'react-use/esm/useUpdate';

/** Such as "in 3 days", with the exact time as its tooltip. */
export function When({ time }: { time: string }) {
  useInterval(useUpdate(), 30_000);
  const at = DateTime.fromISO(time, { locale: 'en' });
  return (
    <time dateTime={time} title={at.toLocaleString(DateTime.DATETIME_FULL_WITH_SECONDS)}>
      {Math.abs(at.diffNow().as('seconds')) < 60
        ? 'just now'
        : at.toRelative({
            rounding: 'round',
            unit: ['years', 'months', 'days', 'hours', 'minutes'],
          })}
    </time>
  );
}
