import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { apiUrl, usePaged, type Coupon, type ParametersOf } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { dateTime, money, PagedTable, type Column } from '../../ui/index.ts';
import { useFilters } from '../address/address.ts';
import { DirectoryHead } from '../directory/directory-head.tsx';
import { IdField } from '../directory/id-field.tsx';
import { create } from '../directory/create.ts';
import { couponPath } from '../links.tsx';
import { CouponFields, couponIn } from './coupon-fields.tsx';
import { CouponState } from './coupon-state.tsx';

const VIEWS = { 'All coupons': {}, Active: { standing: 'active' }, Suspended: { standing: 'suspended' } };

const COLUMNS: Column<Coupon>[] = [
  {
    title: 'Code',
    cell: ({ code }) => (
      <Link href={couponPath(code)} className="words">
        {code}
      </Link>
    ),
  },
  { title: 'Discount', numeric: true, cell: ({ amount }) => money(amount) },
  { title: 'Used', numeric: true, cell: ({ used, uses }) => `${used.toLocaleString()} of ${uses.toLocaleString()}` },
  { title: 'Expires', cell: ({ expiresAt }) => (expiresAt ? dateTime(expiresAt) : 'Never') },
  { title: 'Standing', cell: (coupon) => <CouponState {...coupon} /> },
];

function NewCoupon(): ReactNode {
  const [, navigate] = useLocation();
  async function save(field: (name: string) => string): Promise<void> {
    await create(apiUrl('/api/coupons/{code}', { code: field('code') }), couponIn(field), 'code');
    navigate(couponPath(field('code')));
  }
  return (
    <Confirm label="New coupon" question="New coupon" submit="Create coupon" kind="primary" action={save}>
      <IdField label="Code" name="code" hint="What customers type, in any letter case. It cannot be changed." />
      <CouponFields />
    </Confirm>
  );
}

export function CouponsPage(): ReactNode {
  const [filters, setFilters] = useFilters(['search', 'standing']);
  const list = usePaged(apiUrl('/api/coupons', filters as ParametersOf<'/api/coupons'>), { everyMs: 5000 });
  const empty = Object.keys(filters).length > 0 ? 'No coupon matches.' : 'There is no coupon yet.';
  return (
    <>
      <DirectoryHead
        title="Coupons"
        hint="Code"
        create={<NewCoupon />}
        views={VIEWS}
        filters={filters}
        onFilter={setFilters}
      />
      <PagedTable label="Coupons" list={list} columns={COLUMNS} keyOf={({ code }) => code} empty={empty} />
    </>
  );
}
