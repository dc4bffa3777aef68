import { clusterKind, projectKind } from '@atoll/backstage-plugin-atoll-common';
import { useMayCreate, usePage } from '../api/queries';
import { ImportDialog } from '../clusters/ImportDialog';
import { Actions } from '../layout/Actions';
import { Note, Panel } from '../layout/boxes';
import { CopyableText } from '../layout/CopyableText';
import { TemplateButton } from '../layout/TemplateButton';

/** What a platform admin does next on a new hub. It goes once there is a project. */
export function FirstSteps() {
  const clusters = usePage(clusterKind, { limit: 0 }).data?.total;
  const projects = usePage(projectKind, { limit: 0 }).data?.total;
  if (!useMayCreate(clusterKind) || clusters === undefined || projects !== 0) return null;
  if (clusters) {
    return (
      <Panel
        title="Next, make a project"
        action={
          <TemplateButton template="new-project" makes={projectKind}>
            Make the first project
          </TemplateButton>
        }
      >
        <Note>
          A project gives a team a budget on some clusters. Its admins then make their own
          namespaces.
        </Note>
      </Panel>
    );
  }
  const open = (close: () => void) => <ImportDialog onClose={close} />;
  return (
    <Panel
      title="Start with a cluster"
      action={<Actions actions={[{ label: 'Import a cluster', look: 'primary', open }]} />}
    >
      <Note>
        The first one is the global cluster, which the others report to. Atoll checks it before it
        makes anything there. If your kubeconfig signs in through a program, run this instead:
      </Note>
      <CopyableText isBlock text="atollctl import global --global --kubeconfig ~/.kube/config" />
    </Panel>
  );
}
