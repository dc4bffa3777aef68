import { hashOf, messageOf } from '@atoll/kube';
import { NotificationService } from '@backstage/plugin-notifications-node';
import { SendNotice } from './Notices';

const people = (refs: string[]) => [...new Set(refs)].filter(ref => /^(user|group):/.test(ref));

export function noticeSender(notifications: NotificationService, admins: string[]): SendNotice {
  return async ({ to, title, description, link, severity }, scope) => {
    const entityRef = people(people(to).length ? to : admins);
    if (!entityRef.length) return;
    try {
      await notifications.send({
        recipients: { type: 'entity', entityRef },
        // Two replicas may both send it. Under one scope, people get it once.
        payload: { title, description, link, severity, topic: 'atoll', scope: hashOf(scope, 32) },
      });
    } catch (error) {
      // That is the answer of a portal without the notifications plugin.
      if (!messageOf(error).includes('status 404')) throw error;
    }
  };
}
