import type { ReactNode } from 'react';

export function StoreApp({ id }: { id: string }): ReactNode {
  return <h1>{id}</h1>;
}
