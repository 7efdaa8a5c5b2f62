import type { ReactNode } from 'react';
import type { OperatorAction } from '../../api/index.ts';
import { words } from '../../ui/index.ts';
import { KeyLink, OrderLink, RiderLink, StoreLink } from '../links.tsx';
import { describeAction, type Subject } from './action-wording.ts';

function SubjectName({ kind, id }: Subject): ReactNode {
  if (kind === 'order') return <OrderLink id={id} />;
  if (kind === 'store') return <StoreLink id={id} />;
  return kind === 'rider' ? <RiderLink id={id} /> : <code>{id}</code>;
}

function Part({ part }: { part: string | Subject }): ReactNode {
  if (typeof part === 'string') return part;
  if (part.kind === 'message key') return <KeyLink value={part.id} />;
  return (
    <>
      {part.kind} <SubjectName {...part} />
    </>
  );
}

export function ActionText({ action }: { action: OperatorAction }): ReactNode {
  const description = describeAction(action);
  if (!description) return <code className="words">{`${action.method} ${action.path}`}</code>;
  return (
    <>
      <span className="line words">
        {description.sentence.map((part, index) => (
          <Part key={index} part={part} />
        ))}
      </span>
      <span className="line words">
        {description.facts.map(([name, value]) => `${words(name)}: ${value}`).join(' · ')}
      </span>
    </>
  );
}
