// A customer's name and e-mail address, at their first visit and later.
import type { ReactNode } from 'react';
import { api, apiUrl, type Consumer } from '../api/index.ts';
import { Field, Form } from '../ui/index.ts';

function DetailsForm({ id, stored }: { id: string; stored?: Consumer }): ReactNode {
  return (
    <Form
      submit={stored ? 'Save' : 'Start ordering'}
      done={stored && (stored.email ? `Saved. News goes to ${stored.email}.` : 'Saved. You get no e-mail.')}
      action={(field) =>
        api.put(apiUrl('/api/consumers/{id}', { id }), { name: field('name'), email: field('email') || null })
      }
    >
      <Field label="Your name" name="name" autoComplete="name" required maxLength={200} defaultValue={stored?.name} />
      <Field
        label="E-mail (optional)"
        name="email"
        type="email"
        autoComplete="email"
        maxLength={254}
        defaultValue={stored?.email ?? ''}
        hint="For receipts and news of your orders. Leave it empty to get none."
      />
    </Form>
  );
}

export function Welcome({ id }: { id: string }): ReactNode {
  return (
    <div className="card stack narrow">
      <h1>Welcome</h1>
      <DetailsForm id={id} />
    </div>
  );
}

export function Account({ consumer }: { consumer: Consumer }): ReactNode {
  return (
    <div className="card stack narrow words">
      <h1>Account</h1>
      <DetailsForm id={consumer.id} stored={consumer} />
    </div>
  );
}
