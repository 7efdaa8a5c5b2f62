import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, apiUrl, useOptional, type Consumer } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { Empty, Loaded } from '../../ui/index.ts';
import { ChangeStanding, StandingBadge } from '../directory/standing.tsx';
import { Facts } from '../facts.tsx';
import { ordersPath } from '../links.tsx';
import { CustomerFields, customerIn } from './customer-fields.tsx';

function Summary({ customer }: { customer: Consumer }): ReactNode {
  const { id, name, email, points, canOrder } = customer;
  const url = apiUrl('/api/consumers/{id}', { id });
  // A PUT needs the name, and the one on the screen may be old.
  const change = (to: boolean) => async (): Promise<unknown> =>
    api.put(url, { name: (await api.get(url)).name, canOrder: to });
  return (
    <div className="card stack">
      <Facts
        of={{
          Standing: <StandingBadge standing={canOrder ? 'active' : 'suspended'} />,
          ID: id,
          'E-mail': email,
          Points: points.toLocaleString(),
        }}
      />
      <div className="row">
        <Confirm
          label="Edit"
          question={`Edit ${name}`}
          submit="Save customer"
          action={(field) => api.put(url, customerIn(field))}
        >
          <CustomerFields customer={customer} />
        </Confirm>
        {canOrder ? (
          <ChangeStanding verb="Suspend" name={name} action={change(false)}>
            Their new orders are rejected. Those under way finish, and they keep their points.
          </ChangeStanding>
        ) : (
          <ChangeStanding verb="Reinstate" name={name} action={change(true)}>
            They can order again.
          </ChangeStanding>
        )}
      </div>
    </div>
  );
}

export function CustomerPage({ id }: { id: string }): ReactNode {
  const customer = useOptional(apiUrl('/api/consumers/{id}', { id }));
  return (
    <>
      <div className="row title">
        <h1>{customer.data?.name ?? id}</h1>
        <Link href={ordersPath({ consumerId: id })}>Their orders</Link>
      </div>
      <Loaded query={customer}>
        {(found) =>
          found ? <Summary customer={found} /> : <Empty>No customer has this ID, or they were erased.</Empty>
        }
      </Loaded>
    </>
  );
}
