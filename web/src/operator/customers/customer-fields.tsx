import type { ReactNode } from 'react';
import type { Consumer } from '../../api/index.ts';
import { Field } from '../../ui/index.ts';

export const customerIn = (field: (name: string) => string): Pick<Consumer, 'name' | 'email'> => ({
  name: field('name'),
  email: field('email') || null,
});

export function CustomerFields({ customer }: { customer?: Consumer }): ReactNode {
  return (
    <>
      <Field label="Name" name="name" defaultValue={customer?.name} required maxLength={200} autoComplete="off" />
      <Field
        label="E-mail (optional)"
        name="email"
        type="email"
        hint="News of their orders goes there."
        defaultValue={customer?.email ?? ''}
        autoComplete="off"
      />
    </>
  );
}
