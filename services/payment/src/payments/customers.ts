import type { Service } from '@tiffin/kit';
import { LRUCache } from 'lru-cache';
import { cardProcessor } from '../processor/settings.ts';

const caches = new WeakMap<Service, LRUCache<string, string>>();

/** The processor's customer for a consumer, made on first use. Orders that ask at the same time share one request. */
export function customerOf(service: Service, consumerId: string): Promise<string> {
  const cache =
    caches.get(service) ??
    new LRUCache<string, string>({
      max: 20_000,
      ignoreFetchAbort: true,
      fetchMethod: (id) => findOrCreate(service, id),
    });
  caches.set(service, cache);
  return cache.forceFetch(consumerId);
}

async function findOrCreate(service: Service, consumerId: string): Promise<string> {
  const known = await service.db.first<{ processorId: string }>`
    select processor_id from customers where consumer_id = ${consumerId}`;
  if (known) return known.processorId;
  const created = await cardProcessor(service).createCustomer(consumerId);
  // If another replica stored one first, that one is the customer.
  const stored = await service.db.one<{ processorId: string }>`
    insert into customers (consumer_id, processor_id) values (${consumerId}, ${created})
    on conflict (consumer_id) do update set consumer_id = excluded.consumer_id
    returning processor_id`;
  return stored.processorId;
}
