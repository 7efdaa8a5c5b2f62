import { useState, type ReactNode } from 'react';
import { api, apiUrl, usePaged, type Webhook } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { Button, dateTime, Field, Loaded, Section } from '../../ui/index.ts';
import { Deliveries } from './deliveries.tsx';
import { SecretForm } from './secret-form.tsx';
import { useNewSecret } from './use-new-secret.ts';

interface EntryProps {
  storeId: string;
  webhook: Webhook;
  remove: () => Promise<unknown>;
}

function WebhookEntry({ storeId, webhook: { id, url, createdBy, createdAt }, remove }: EntryProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <div className="card stack" role="group" aria-label={`Webhook ${url}`}>
      <div className="row entry">
        <p>
          <strong>{url}</strong>
          <small>
            Added by {createdBy}, {dateTime(createdAt)}
          </small>
        </p>
        <Button aria-expanded={isOpen} onClick={({ detail }) => detail < 2 && setOpen(!isOpen)}>
          {isOpen ? 'Hide deliveries' : 'Show deliveries'}
        </Button>
        <Confirm
          steady
          kind="danger"
          label="Remove"
          question="Remove this webhook?"
          submit="Yes, remove it"
          action={remove}
        >
          <p>Nothing more is sent to {url}, not even what is waiting, and its log is deleted.</p>
        </Confirm>
      </div>
      {isOpen && <Deliveries id={storeId} webhookId={id} />}
    </div>
  );
}

export function Webhooks({ storeId: id }: { storeId: string }): ReactNode {
  const listUrl = apiUrl('/api/stores/{id}/webhooks', { id });
  const list = usePaged(listUrl, { everyMs: 5000 });
  const secret = useNewSecret({
    url: listUrl,
    make: (url, key) => api.postWithKey(listUrl, { url }, key),
    remove: (webhookId) => api.delete(apiUrl('/api/stores/{id}/webhooks/{webhookId}', { id, webhookId })),
  });
  return (
    <Section title="Webhooks" className="listing">
      <p className="muted">
        Tiffin posts the news of each ticket to these addresses, signed with the webhook's secret. If that is lost,
        remove the webhook and add it again.
      </p>
      <SecretForm secret={secret} submit="Add a webhook" field="url">
        <Field label="URL" name="url" type="url" required maxLength={2000} autoComplete="off" placeholder="https://" />
      </SecretForm>
      <Loaded query={list} empty="This store has no webhooks.">
        {(webhooks) =>
          webhooks.map((webhook) => (
            <WebhookEntry key={webhook.id} storeId={id} webhook={webhook} remove={() => secret.remove(webhook.id)} />
          ))
        }
      </Loaded>
    </Section>
  );
}
