import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { apiUrl, useApi, type Order } from '../../api/index.ts';
import { Badge, dateTime, exactTime, Loaded, Section, shortId } from '../../ui/index.ts';
import { StoreLink } from '../links.tsx';
import { StateBadge } from '../state-badge.tsx';
import { Assignments } from './assignments.tsx';
import { Decisions } from './decisions.tsx';
import { Disputes } from './disputes.tsx';
import { Ending } from './ending.tsx';
import { Gap } from './gap.tsx';
import { readDetail } from './read-detail.ts';
import { Receipt } from './receipt.tsx';
import { StateCards } from './state-cards.tsx';
import { Timeline } from './timeline.tsx';
import { UndeliveredNote } from './undelivered-note.tsx';

function Origin({ order: { id, storeId, placedAt, expectedAt } }: { order: Order }): ReactNode {
  const store = useApi(apiUrl('/api/stores/{id}', { id: storeId }), { everyMs: false });
  return (
    <p className="muted">
      <StoreLink id={storeId} name={store.data?.name} /> · {dateTime(placedAt)} ·{' '}
      {expectedAt && `Expected ready ${dateTime(expectedAt)} · `}
      <code>{id}</code>
    </p>
  );
}

export function OrderPage({ id }: { id: string }): ReactNode {
  const query = useQuery({ queryKey: ['order', id], queryFn: () => readDetail(id), refetchInterval: 1000 });
  const order = query.data?.order;
  return (
    <>
      <div className="row">
        <h1>Order {shortId(id)}</h1>
        <span role="status">
          {order && <StateBadge state={order.stage} />} {order?.late && <Badge state="late" tone="bad" />}
        </span>
        {query.data && <small>Read from its services at {exactTime(query.data.asOf)}</small>}
      </div>
      {order && <Origin order={order} />}
      {order && <UndeliveredNote order={order} />}
      <Loaded query={query}>
        {(detail) => (
          <>
            <StateCards detail={detail} />
            <Disputes disputes={detail.payment?.disputes ?? []} />
            <div className="split">
              <div className="stack">
                <Section title="Timeline" className="card">
                  {order && <Ending order={order} />}
                  {detail.unavailable.includes('sagas') && <Gap owner="order" />}
                  {detail.sagas?.map((saga) => (
                    <Timeline key={saga.id} saga={saga} now={detail.asOf} />
                  ))}
                  {detail.sagas?.length === 0 && <p className="muted">Its sagas are no longer kept.</p>}
                </Section>
                {detail.delivery && <Assignments orderId={id} />}
              </div>
              <div className="stack">
                <Decisions detail={detail} />
                <Section title="Ordered" className="card">
                  {order ? <Receipt order={order} /> : <Gap owner="order" />}
                </Section>
              </div>
            </div>
          </>
        )}
      </Loaded>
    </>
  );
}
