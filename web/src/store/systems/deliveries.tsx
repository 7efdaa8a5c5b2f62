// One webhook's log, newest first.
import type { ReactNode } from 'react';
import { api, apiUrl, usePaged, type WebhookDelivery } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { Badge, dateTime, Loaded, shortId, ShowMore, Table, type Column } from '../../ui/index.ts';

const PAGE_SIZE = 10;

function Attempts({ attempts, responseStatus, error, lastAttemptAt, nextAttemptAt }: WebhookDelivery): ReactNode {
  if (!lastAttemptAt) return 'None yet';
  return (
    <div className="words">
      <p>
        {attempts}, last on {dateTime(lastAttemptAt)}
      </p>
      <small>
        {error ?? (responseStatus && `Answered ${responseStatus}`)}
        {nextAttemptAt && ` · Next on ${dateTime(nextAttemptAt)}`}
      </small>
    </div>
  );
}

export function Deliveries(webhook: { id: string; webhookId: string }): ReactNode {
  const list = usePaged(apiUrl('/api/stores/{id}/webhooks/{webhookId}/deliveries', { ...webhook, limit: PAGE_SIZE }));
  const replay = (deliveryId: string): Promise<unknown> =>
    api.post(
      apiUrl('/api/stores/{id}/webhooks/{webhookId}/deliveries/{deliveryId}/replay', { ...webhook, deliveryId }),
    );
  const columns: Column<WebhookDelivery>[] = [
    { title: 'Event', cell: ({ type }) => <code>{type}</code> },
    { title: 'Order', cell: ({ orderId }) => shortId(orderId) },
    { title: 'State', cell: ({ state }) => <Badge state={state} /> },
    { title: 'Attempts', cell: (delivery) => <Attempts {...delivery} /> },
    {
      title: 'Action',
      cell: ({ id, type, orderId }) => (
        <Confirm
          steady
          label="Replay"
          question={`Send ${type} of order ${shortId(orderId)} again?`}
          submit="Yes, send it"
          action={() => replay(id)}
        >
          <p>It has the same webhook-id as before, so your system can tell if it has had it.</p>
        </Confirm>
      ),
    },
  ];
  return (
    <Loaded query={list} empty="Nothing has been sent yet. The next ticket's news will be.">
      {(deliveries) => (
        <>
          <Table label="Deliveries" columns={columns} rows={deliveries} keyOf={({ id }) => id} />
          <ShowMore list={list} />
        </>
      )}
    </Loaded>
  );
}
