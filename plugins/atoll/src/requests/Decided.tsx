import { DecisionRecord } from '@atoll/backstage-plugin-atoll-common';
import { When } from '../layout/When';
import { shortRef } from '../resources/formatting';

type Decision = Pick<DecisionRecord, 'by' | 'at' | 'comment'>;

/** Who decided, when, and what they said. */
export const Decided = ({ what, decision }: { what: string; decision: Decision }) => (
  <>
    {what} by {shortRef(decision.by)}, <When time={decision.at} />
    {decision.comment && `: ${decision.comment}`}
  </>
);

/** As a fact. It says when it was for an earlier form of the request. */
export const decisionFact = (generation: number, decision?: DecisionRecord) =>
  decision && {
    [decision.generation === generation ? 'Decision' : 'Earlier decision']: (
      <Decided what={decision.verdict} decision={decision} />
    ),
  };
