import type { ReactNode } from 'react';

export function CustomerApp({ id }: { id: string }): ReactNode {
  return <h1>{id}</h1>;
}
