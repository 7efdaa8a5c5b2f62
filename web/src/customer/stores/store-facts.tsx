import { Fragment, type ReactNode } from 'react';
import type { Store } from '../../api/index.ts';
import { config } from '../../config.ts';
import { DAYS, money } from '../../ui/index.ts';

/** What it costs to order from a store, in one line. */
export function termsOf({ deliveryFee, zones, minimumOrder, pickup }: Store): string {
  const fees = zones.length > 0 ? zones.map((zone) => zone.deliveryFee) : [deliveryFee];
  const delivery = `Delivery ${new Set(fees).size > 1 ? 'from ' : ''}${money(Math.min(...fees))}`;
  return [delivery, minimumOrder > 0 && `Minimum ${money(minimumOrder)}`, pickup && 'Pickup']
    .filter(Boolean)
    .join(' · ');
}

export function Phone({ number }: { number: string }): ReactNode {
  return <a href={`tel:${number.replaceAll(/[^+\d]/g, '')}`}>{number}</a>;
}

function hoursOn(day: string, { hours }: Store): string {
  if (hours.length === 0) return 'All day';
  const periods = hours.filter((it) => it.day === day).map(({ from, to }) => `${from}–${to}`);
  return periods.toSorted().join(', ') || 'Closed';
}

function comingClosedDates({ closedDates }: Store): string[] {
  // Swedish writes dates as ISO 8601 does.
  const today = new Date().toLocaleDateString('sv', { timeZone: config().timeZone });
  return closedDates
    .filter((date) => date >= today)
    .toSorted()
    .map((date) => new Date(date).toLocaleDateString(undefined, { dateStyle: 'medium', timeZone: 'UTC' }));
}

export function StoreFacts({ store }: { store: Store }): ReactNode {
  const closed = comingClosedDates(store);
  const facts = [
    ...Object.entries(DAYS).map(([day, name]) => [name, hoursOn(day, store)]),
    ...(closed.length > 0 ? [['Closed on', closed.join('; ')]] : []),
    ...store.zones.map((zone) => [
      `Delivery ${money(zone.deliveryFee)}`,
      `Postcodes that begin with ${zone.postcodes.join(', ')}`,
    ]),
  ];
  return (
    <div>
      <p className="muted">
        {store.address} {store.phone && <Phone number={store.phone} />}
      </p>
      <p className="muted">{termsOf(store)}</p>
      <details open={!store.openNow && store.standing === 'active'}>
        <summary>{store.zones.length > 0 ? 'Opening hours and delivery area' : 'Opening hours'}</summary>
        <dl className="facts">
          {facts.map(([name, value], index) => (
            <Fragment key={index}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ))}
        </dl>
      </details>
    </div>
  );
}
