import type { ReactNode } from 'react';
import { api, apiUrl, usePaged } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { dateTime, Field, Loaded, Section } from '../../ui/index.ts';
import { SecretForm } from './secret-form.tsx';
import { useNewSecret } from './use-new-secret.ts';

export function ApiKeys({ storeId: id }: { storeId: string }): ReactNode {
  const url = apiUrl('/api/stores/{id}/keys', { id });
  const list = usePaged(url, { everyMs: 5000 });
  const secret = useNewSecret({
    url,
    make: (name, key) => api.postWithKey(url, { name }, key),
    remove: (keyId) => api.delete(apiUrl('/api/stores/{id}/keys/{keyId}', { id, keyId })),
  });
  return (
    <Section title="API keys" className="listing">
      <p className="muted">
        With a key, a till or another system works tickets and stock through{' '}
        <a href="/api/docs" target="_blank">
          the API
        </a>
        , as staff do. If its secret is lost, revoke the key and make another.
      </p>
      <SecretForm secret={secret} submit="Make a key" field="name">
        <Field label="Name" name="name" required maxLength={100} autoComplete="off" hint="What will use it." />
      </SecretForm>
      <Loaded query={list} empty="This store has no API keys.">
        {(keys) => (
          <div className="card stack">
            {keys.map(({ id: keyId, name, lastFour, createdBy, createdAt }) => (
              <div key={keyId} className="row entry" role="group" aria-label={`Key ${name}`}>
                <p>
                  <strong>{name}</strong> <code>…{lastFour}</code>
                  <small>
                    Made by {createdBy}, {dateTime(createdAt)}
                  </small>
                </p>
                <Confirm
                  steady
                  kind="danger"
                  label="Revoke"
                  question={`Revoke “${name}”?`}
                  submit="Yes, revoke it"
                  action={() => secret.remove(keyId)}
                >
                  <p>Whatever uses the secret that ends in {lastFour} stops working. This cannot be undone.</p>
                </Confirm>
              </div>
            ))}
          </div>
        )}
      </Loaded>
    </Section>
  );
}
