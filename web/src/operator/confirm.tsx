import { useId, useRef, useState, type ReactNode } from 'react';
import type { ButtonProps } from '../ui/button.tsx';
import { Button, Form } from '../ui/index.ts';

interface ConfirmProps {
  /** The button that asks. */
  label: string;
  question: string;
  /** The button that does it. */
  submit: string;
  kind?: ButtonProps['kind'];
  action: (field: (name: string) => string) => Promise<unknown>;
  children: ReactNode;
}

/** Asks before a change that cannot be taken back. */
export function Confirm({ label, question, submit, kind, action, children }: ConfirmProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const close = (): void => dialog.current?.close();
  // A new form each time, so that the last one's answers are not sent again by mistake.
  const [closings, setClosings] = useState(0);
  return (
    <>
      <Button kind={kind} aria-haspopup="dialog" onClick={() => dialog.current?.showModal()}>
        {label}
      </Button>
      <dialog ref={dialog} className="card" aria-labelledby={id} onClose={() => setClosings(closings + 1)}>
        <Form
          key={closings}
          submit={submit}
          kind={kind}
          action={(field) => action(field).then(close)}
          buttons={<Button onClick={close}>Go back</Button>}
        >
          {/* The dialog opens with the focus here, so that a second Enter confirms nothing. */}
          <h2 id={id} tabIndex={-1}>
            {question}
          </h2>
          {children}
        </Form>
      </dialog>
    </>
  );
}
