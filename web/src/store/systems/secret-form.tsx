import { useEffect, useRef, type ReactNode } from 'react';
import { ActionButton, Button, Copyable, Form } from '../../ui/index.ts';
import type { NewSecret } from './use-new-secret.ts';

/** It takes the form's place, and so its focus. */
function Outcome({ label, tone, children }: { label: string; tone: string; children: ReactNode }): ReactNode {
  const note = useRef<HTMLDivElement>(null);
  useEffect(() => note.current?.focus(), [label]);
  return (
    <div ref={note} tabIndex={-1} role="group" aria-label={label} className={`note ${tone} notice stack words`}>
      {children}
    </div>
  );
}

interface SecretFormProps {
  secret: NewSecret;
  submit: string;
  /** The name of the one control among `children`. */
  field: string;
  children: ReactNode;
}

/** The form that makes a key or a webhook. Until its outcome is dismissed, no second one can be made. */
export function SecretForm({ secret, submit, field, children }: SecretFormProps): ReactNode {
  const { made, unanswered, make, retry, dismiss } = secret;
  if (made) {
    return (
      <Outcome label="New secret" tone="good">
        <p>
          <strong>Copy the secret of “{made.text}” now.</strong> It is not shown again.
        </p>
        <Copyable text={made.secret} what="the secret" />
        <div className="row">
          <Button steady onClick={dismiss}>
            I have saved it
          </Button>
        </div>
      </Outcome>
    );
  }
  if (unanswered !== undefined) {
    return (
      <Outcome label="No answer" tone="warn">
        <p>
          <strong>No answer came for “{unanswered}”, so you have no secret for it.</strong> It may be in the list all
          the same. Trying again gets you a secret, and leaves no second one in the list.
        </p>
        <div className="row">
          <ActionButton steady kind="primary" action={retry}>
            Try again
          </ActionButton>
          <Button steady onClick={dismiss}>
            Dismiss
          </Button>
        </div>
      </Outcome>
    );
  }
  return (
    <div className="card">
      <Form submit={submit} action={(read) => make(read(field))}>
        {children}
      </Form>
    </div>
  );
}
