import type { ReactNode } from 'react';
import { config } from '../config.ts';
import { goToProvider } from '../session/oidc.ts';
import { browseAsVisitor, startSession } from '../session/session.ts';
import { ActionButton, Field, Form } from '../ui/index.ts';

export function SignIn({ notice }: { notice?: string }): ReactNode {
  const { oidc, local } = config();
  return (
    <main className="sign-in stack">
      <h1>Sign in to Tiffin</h1>
      {notice && (
        <p className="note warn" role="alert">
          {notice}
        </p>
      )}
      {oidc && (
        <div className="card stack">
          <p>Use your account at {new URL(oidc.issuer).host}.</p>
          <ActionButton kind="primary" action={goToProvider}>
            Sign in
          </ActionButton>
        </div>
      )}
      {local && (
        <p className="card">
          Open the link that <code>tiffin up</code> printed in your terminal. It lets you play the customer, the stores,
          a new store's owner, a cook, the rider and the operator.
        </p>
      )}
      <details className="card" open={!oidc && !local}>
        <summary>Use a token</summary>
        <Form submit="Sign in with the token" action={async (field) => startSession([field('token')])}>
          <Field
            label="Token"
            name="token"
            type="password"
            autoComplete="off"
            required
            hint={
              <>
                In a trial, <code>tiffin token ROLE ID</code> prints one.
              </>
            }
          />
        </Form>
      </details>
      <div className="row spread">
        <a href={location.hash.startsWith('#/customer') ? location.hash : '#/customer'} onClick={browseAsVisitor}>
          Browse without signing in
        </a>
        <a href="/api/docs">API docs</a>
      </div>
    </main>
  );
}
