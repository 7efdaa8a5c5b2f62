import type { ReactNode } from 'react';
import { ApiKeys } from './api-keys.tsx';
import { Webhooks } from './webhooks.tsx';

export function Systems({ storeId }: { storeId: string }): ReactNode {
  return (
    <>
      <ApiKeys storeId={storeId} />
      <Webhooks storeId={storeId} />
    </>
  );
}
