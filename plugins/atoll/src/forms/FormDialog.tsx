import {
  AtollClient,
  budgetRequestFor,
  describeProblem,
  FieldProblem,
  Unconfirmed,
  WriteOptions,
} from '@atoll/backstage-plugin-atoll-common';
import { Alert, Button } from '@backstage/ui';
import { useMutation } from '@tanstack/react-query';
import set from 'lodash/fp/set';
import toPath from 'lodash/toPath';
import { ReactNode, useEffect, useRef, useState } from 'react';
import { useHub } from '../api/queries';
import { BudgetOffer } from '../budgets/BudgetOffer';
import { ActionDialog, DialogProps } from '../layout/ActionDialog';
import { Stack } from '../layout/boxes';
import { Confirmation } from '../layout/Confirmation';
import { Finding, Findings } from '../layout/Findings';
import { allFields, fieldFor, FieldsOf, finish } from './Field';
import { Fields } from './Fields';

export interface Outcome {
  warnings?: string[];
  checks?: Finding[];
}

interface FormDialogProps<Document, Result> extends DialogProps {
  title: string;
  initial: Document;
  /** It is called once in each rendering, so it may be a hook, and the form then fills in as its data arrives. */
  fields: FieldsOf<Document>;
  submitLabel: string;
  isDestructive?: boolean;
  isDisabled?: boolean;
  /** Adds a button that sends it as a dry run. */
  hasCheck?: boolean;
  /** Sends a dry run first, and stops to show its warnings if it has any. */
  warnsFirst?: boolean;
  submit(document: Document, hub: AtollClient, options: WriteOptions): Promise<Result>;
  /** Shown in place of the form once it is accepted. Without it, the dialog closes. */
  showResult?(result: Result): ReactNode;
  /** Above the fields. */
  children?: ReactNode;
}

/** Shows each of the hub's refusals at the field that caused it. */
export function FormDialog<Document extends object, Result extends Outcome | undefined>(
  props: FormDialogProps<Document, Result>,
) {
  const { title, onClose, showResult } = props;
  const hub = useHub();
  const [document, setDocument] = useState(props.initial);
  const [unconfirmed, setUnconfirmed] = useState<Unconfirmed>();
  const [typed, setTyped] = useState('');
  const shown = props.fields(document).flatMap(field => field || []);
  const fields = allFields(document, shown);
  const {
    data,
    error,
    variables: wasDryRun,
    isPending,
    isSuccess,
    mutate,
    reset,
  } = useMutation<
    Result,
    Error & Outcome & { problems?: FieldProblem[]; unconfirmed?: Unconfirmed[] },
    boolean
  >({
    mutationFn: async dryRun =>
      props.submit(finish(document, fields), hub, {
        dryRun: dryRun || undefined,
        confirm: typed.trim() || undefined,
      }),
    onError: failure => setUnconfirmed(failure.unconfirmed?.[0] ?? unconfirmed),
    onSuccess(result, dryRun) {
      const isSilent = !result?.warnings?.length;
      if (dryRun && isSilent && props.warnsFirst) mutate(false);
      else if (!dryRun && !showResult && (isSilent || props.warnsFirst)) onClose();
    },
  });
  const start = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const form = start.current?.closest('form');
    const invalid = form?.querySelector<HTMLElement>('[data-invalid] :is(input, textarea, button)');
    invalid?.focus();
    (invalid ?? form?.querySelector('[data-warnings]'))?.scrollIntoView({ block: 'center' });
  }, [error, data]);
  const hasWarned = Boolean(props.warnsFirst && wasDryRun && isSuccess);

  const warnings = data?.warnings?.map(warning => (
    <Alert key={warning} status="warning" icon title={warning} />
  ));
  if (isSuccess && !wasDryRun) {
    return (
      <ActionDialog title={title} onClose={onClose}>
        {showResult?.(data) ?? <div>It is saved.</div>}
        {!props.warnsFirst && warnings}
      </ActionDialog>
    );
  }

  const placed = Map.groupBy(
    error?.problems ?? [],
    problem => fieldFor(problem, fields)?.path ?? '',
  );
  const problems = new Map(
    [...placed].map(([path, each]) => [
      path,
      each
        .map(problem =>
          toPath(problem.field).length > toPath(path).length
            ? describeProblem(problem)
            : problem.message,
        )
        .join('; '),
    ]),
  );
  const unplaced = placed.size ? problems.get('') : error?.message;
  const checks = error?.checks ?? data?.checks ?? [];
  return (
    <ActionDialog
      title={title}
      error={error?.checks?.length || error?.unconfirmed?.length ? undefined : unplaced}
      onClose={onClose}
      submit={{
        label: hasWarned ? `Confirm and ${props.submitLabel.toLowerCase()}` : props.submitLabel,
        isDestructive: props.isDestructive || Boolean(unconfirmed),
        isDisabled: props.isDisabled || (unconfirmed && typed.trim() !== unconfirmed.name),
        isPending: isPending && (!wasDryRun || props.warnsFirst),
        run: () => mutate(Boolean(props.warnsFirst) && !hasWarned && !unconfirmed),
      }}
      otherActions={
        props.hasCheck && (
          <Button
            variant="secondary"
            isPending={isPending && wasDryRun}
            onPress={() => mutate(true)}
          >
            Check
          </Button>
        )
      }
    >
      <div ref={start} hidden={!props.children}>
        {props.children}
      </div>
      <Fields
        focusFirst
        fields={shown}
        document={document}
        problems={problems}
        onChange={(path, value) => {
          if (!isPending) reset();
          setUnconfirmed(undefined);
          setTyped('');
          setDocument(current => set(path, value, current));
        }}
      />
      <BudgetOffer request={budgetRequestFor(error?.problems)} />
      {checks.length > 0 && (
        <div role="status">
          <Findings findings={checks} />
        </div>
      )}
      {Boolean(warnings?.length) && (
        <div role="status" data-warnings>
          <Stack>{warnings}</Stack>
        </div>
      )}
      {unconfirmed && <Confirmation {...unconfirmed} typed={typed} onChange={setTyped} />}
    </ActionDialog>
  );
}
