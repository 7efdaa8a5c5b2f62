import { id } from '@tiffin/contracts';
import { notFound, type RouteRequest } from '@tiffin/kit';
import { z } from 'zod';
import { hasStoreRole } from '../access/access.ts';
import { findStore } from './store-table.ts';
import type { Store } from './store.ts';

export const storeParams = z.object({ id });

export function foundAt<Value>(storeId: string, value: Value | undefined): Value {
  if (!value) throw notFound(`store ${storeId}`);
  return value;
}

/** To all but its members and operators, a store that has never been approved does not exist. */
export async function visibleStore(request: RouteRequest<{ id: string }>): Promise<Store> {
  const store = await findStore(request.db, request.params.id);
  const isVisible = store && (store.approved || (await hasStoreRole(request, store.id, 'staff')));
  return foundAt(request.params.id, isVisible ? store : undefined);
}
