import { useRef, useState, type ReactNode } from 'react';
import { v4 as uuid } from 'uuid';
import { useLocation } from 'wouter';
import { api, ApiProblem } from '../api.ts';
import type { Line, Store } from '../catalog.ts';
import { config } from '../config.ts';
import { Amount, Field, Form, Lines, Select } from '../ui/index.ts';
import type { Consumer } from './order.ts';

const TEST_CARDS = {
  pm_card_visa: 'Test card that pays',
  pm_card_chargeDeclined: 'Test card that is declined',
  pm_card_chargeDeclinedInsufficientFunds: 'Test card with insufficient funds',
  pm_card_chargeDeclinedExpiredCard: 'Test card that has expired',
};

function PaymentMethod({ required }: { required: boolean }): ReactNode {
  const [card, setCard] = useState(config().oidc ? '' : 'pm_card_visa');
  return (
    <>
      <Select label="Card" name="card" value={card} onChange={({ target }) => setCard(target.value)}>
        {Object.entries(TEST_CARDS).map(([id, name]) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
        <option value="">Another payment method</option>
      </Select>
      {!card && <Field label="Payment method ID" name="method" placeholder="pm_…" pattern="\w+" required={required} />}
    </>
  );
}

export function Checkout({ store, lines, consumer }: { store: Store; lines: Line[]; consumer: Consumer }): ReactNode {
  const [, navigate] = useLocation();
  const [couponText, setCouponText] = useState('');
  const [pointsText, setPointsText] = useState('');
  // Sent again as it was: if it did go through, the points that the form now shows are already fewer.
  const unanswered = useRef<{ order: object; key: string }>(undefined);
  const { local } = config();
  const couponCode = couponText.trim() || undefined;
  const cost = lines.reduce((sum, { price, quantity }) => sum + price * quantity, store.deliveryFee);
  const points = Math.max(0, Math.min(Math.floor(Number(pointsText)), consumer.points, cost));

  async function place(field: (name: string) => string): Promise<void> {
    const order = {
      storeId: store.id,
      lines: lines.map(({ itemId, quantity }) => ({ itemId, quantity })),
      address: field('address'),
      note: field('note') || undefined,
      paymentMethod: field('card') || field('method') || undefined,
      couponCode,
      points,
      // A customer may not read a coupon, so with one the total is known only once the order is placed.
      expectedTotal: couponCode ? undefined : cost - points,
    };
    const attempt = (unanswered.current ??= { order, key: uuid() });
    await api.post('/api/orders', attempt.order, attempt.key).catch((error: unknown) => {
      if (error instanceof ApiProblem && error.status >= 400 && error.status < 500) unanswered.current = undefined;
      const isRepriced = error instanceof ApiProblem && error.code === 'total_changed';
      throw isRepriced ? new Error('A price has just changed. Check the total, then order again.') : error;
    });
    navigate('/orders');
  }

  return (
    <Form submit="Place order" action={place}>
      <Lines lines={lines}>
        <Amount of={store.deliveryFee}>Delivery</Amount>
        {points > 0 && <Amount of={-points}>Points</Amount>}
        <Amount of={cost - points}>{couponCode ? 'Total before the coupon' : 'Total'}</Amount>
      </Lines>
      <Field
        label="Delivery address"
        name="address"
        autoComplete="street-address"
        defaultValue={local ? '10 Demo Street' : ''}
        required
        maxLength={500}
      />
      <Field label="Note for the store" name="note" maxLength={1000} />
      <Field
        label="Coupon"
        value={couponText}
        onChange={({ target }) => setCouponText(target.value)}
        hint={local && "The demo's coupon is WELCOME."}
      />
      {consumer.points > 0 && (
        <Field
          label="Points to spend"
          type="number"
          min={0}
          max={consumer.points}
          value={pointsText}
          onChange={({ target }) => setPointsText(target.value)}
          hint={`You have ${consumer.points.toLocaleString()}.`}
        />
      )}
      <PaymentMethod required={!couponCode && cost > points} />
    </Form>
  );
}
