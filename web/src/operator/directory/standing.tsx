import type { ReactNode } from 'react';
import type { Store } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { Badge, type Tone } from '../../ui/index.ts';

type Standing = Store['standing'];

const TONES: Record<Standing, Tone> = { pending: 'warn', active: 'good', suspended: 'bad' };

export function StandingBadge({ standing }: { standing: Standing }): ReactNode {
  return <Badge state={standing} tone={TONES[standing]} />;
}

interface ChangeProps {
  /** Such as `Suspend`. */
  verb: string;
  name: string;
  action: () => Promise<unknown>;
  /** What follows from it. */
  children: ReactNode;
}

/** If a colleague gets there first, the question closes, and does not turn into its opposite. */
export function ChangeStanding({ verb, name, action, children }: ChangeProps): ReactNode {
  return (
    <Confirm
      key={verb}
      label={verb}
      question={`${verb} ${name}?`}
      submit={`Yes, ${verb.toLowerCase()}`}
      kind={verb === 'Suspend' ? 'danger' : 'primary'}
      action={action}
    >
      <p>{children}</p>
    </Confirm>
  );
}
