import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { SearchBox } from './address/search-box.tsx';
import { ordersPath } from './links.tsx';

/** A whole ID opens the order's own page, which needs no row in the read model. Any other text is searched for. */
export function OrderSearch({ value, onSearch }: { value?: string; onSearch?: (text: string) => void }): ReactNode {
  const [, navigate] = useLocation();
  function search(text: string): void {
    const id = /^#?([\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})$/.exec(text.toLowerCase())?.[1];
    if (id) navigate(`/orders/${id}`);
    else if (onSearch) onSearch(text);
    else if (text) navigate(ordersPath({ search: text }));
  }
  return <SearchBox label="Search orders" hint="Order code, customer or store" value={value} onSearch={search} />;
}
