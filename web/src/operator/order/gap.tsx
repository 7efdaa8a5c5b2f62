import type { ReactNode } from 'react';

export function Gap({ owner }: { owner: string }): ReactNode {
  return <p className="note warn">The {owner} service is not answering. This part will appear when it does.</p>;
}
