import './operator.css';
import type { ReactNode } from 'react';
import { Redirect, Route, Router, Switch, useRouter } from 'wouter';
import { idIn, Tabs } from '../ui/index.ts';
import { useAddress } from './address/address.ts';
import { ChangeWatcher } from './change-watcher.tsx';
import { CouponPage } from './coupons/coupon-page.tsx';
import { CouponsPage } from './coupons/coupons-page.tsx';
import { CustomerPage } from './customers/customer-page.tsx';
import { CustomersPage } from './customers/customers-page.tsx';
import { DispatchPage } from './dispatch/dispatch-page.tsx';
import { ActivityPage } from './health/activity-page.tsx';
import { DeadLettersPage } from './health/dead-letters-page.tsx';
import { HealthPage } from './health/health-page.tsx';
import { BooksPage } from './money/books-page.tsx';
import { CreditsPage } from './money/credits-page.tsx';
import { DisputesPage } from './money/disputes-page.tsx';
import { ExceptionsPage } from './money/exceptions-page.tsx';
import { RiderPage } from './money/rider-page.tsx';
import { RunPage } from './money/run-page.tsx';
import { RunsPage } from './money/runs-page.tsx';
import { StorePage } from './money/store-page.tsx';
import { OrderPage } from './order/order-page.tsx';
import { OrdersPage } from './orders/orders-page.tsx';
import { RidersPage } from './riders/riders-page.tsx';
import { StoresPage } from './stores/stores-page.tsx';

const TABS = {
  '/orders': 'Orders',
  '/dispatch': 'Dispatch',
  '/runs': 'Payouts',
  '/stores': 'Stores',
  '/riders': 'Riders',
  '/customers': 'Customers',
  '/coupons': 'Coupons',
  '/credits': 'Credits',
  '/disputes': 'Disputes',
  '/exceptions': 'Exceptions',
  '/books': 'Books',
  '/dead-letters': 'Dead letters',
  '/health': 'Health',
  '/activity': 'Activity',
};

function Pages(): ReactNode {
  return (
    <div className="operator stack">
      <Tabs label="Back office" tabs={TABS} />
      <ChangeWatcher />
      <Switch>
        <Route path="/orders" component={OrdersPage} />
        <Route path="/orders/:id">{({ id }) => <OrderPage key={id} id={id} />}</Route>
        <Route path="/dispatch" component={DispatchPage} />
        <Route path="/runs" component={RunsPage} />
        <Route path="/runs/:id">{({ id }) => <RunPage id={id} />}</Route>
        <Route path="/stores" component={StoresPage} />
        <Route path="/stores/:id">{({ id }) => <StorePage key={id} id={idIn(id)} />}</Route>
        <Route path="/riders" component={RidersPage} />
        <Route path="/riders/:id">{({ id }) => <RiderPage key={id} id={idIn(id)} />}</Route>
        <Route path="/customers" component={CustomersPage} />
        <Route path="/customers/:id">{({ id }) => <CustomerPage key={id} id={idIn(id)} />}</Route>
        <Route path="/coupons" component={CouponsPage} />
        <Route path="/coupons/:code">{({ code }) => <CouponPage key={code} code={idIn(code)} />}</Route>
        <Route path="/credits" component={CreditsPage} />
        <Route path="/disputes" component={DisputesPage} />
        <Route path="/exceptions" component={ExceptionsPage} />
        <Route path="/books" component={BooksPage} />
        <Route path="/dead-letters" component={DeadLettersPage} />
        <Route path="/health" component={HealthPage} />
        <Route path="/activity" component={ActivityPage} />
        <Redirect to="/orders" replace />
      </Switch>
    </div>
  );
}

export function OperatorApp(): ReactNode {
  const { base } = useRouter();
  return (
    <Router hook={useAddress} base={base}>
      <Pages />
    </Router>
  );
}
