import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { apiUrl, usePaged } from '../../api/index.ts';
import { Badge, Loaded, NextStep, segmentOf, ShowMore } from '../../ui/index.ts';
import { termsOf } from './store-facts.tsx';

export const pathOfStore = (id: string): string => `/stores/${segmentOf(id)}`;

export function Stores(): ReactNode {
  // A token that is an operator's too would get every store.
  const list = usePaged(apiUrl('/api/stores', { standing: 'active' }), { everyMs: 10_000 });
  return (
    <>
      <h1>Stores</h1>
      <Loaded query={list} empty="There are no stores yet.">
        {(stores) => (
          <>
            <NextStep>Choose a store and place an order. The store cooks it, and a rider brings it.</NextStep>
            <div className="grid">
              {stores.map((store) => (
                <article key={store.id} className="card stack store-card">
                  <div className="row spread">
                    <h2>
                      <Link href={pathOfStore(store.id)}>{store.name}</Link>
                    </h2>
                    <Badge state={store.openNow ? 'open' : 'closed'} />
                  </div>
                  <div className="muted">
                    <p>{store.address}</p>
                    <p>{termsOf(store)}</p>
                  </div>
                </article>
              ))}
            </div>
            <ShowMore list={list} />
          </>
        )}
      </Loaded>
    </>
  );
}
