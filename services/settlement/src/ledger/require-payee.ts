import { requireOwner, type RouteRequest } from '@tiffin/kit';
import { requireStoreRole } from '@tiffin/store-access';
import type { Payee, PayeeKind } from './payee.ts';

/** The payee that the path names, if the caller is that rider, an owner of that store, or an operator. */
export async function requirePayee(request: RouteRequest<{ id: string }>, kind: PayeeKind): Promise<Payee> {
  const { id } = request.params;
  if (kind === 'store') await requireStoreRole(request, id, 'owner');
  else requireOwner(request.caller, kind, id);
  return { kind, id };
}
