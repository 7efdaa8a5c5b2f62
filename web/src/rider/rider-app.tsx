import type { ReactNode } from 'react';

export function RiderApp({ id }: { id: string }): ReactNode {
  return <h1>{id}</h1>;
}
