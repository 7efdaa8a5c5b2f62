import { tellSaga, type Handler } from '@tiffin/kit';
import { REPORTS } from './create-order-by-events.ts';

type Report = Handler<{ orderId: string; reason?: string }>;

/** The handlers that pass a participant's events to the choreographed saga. */
export function hearSteps<Type extends keyof typeof REPORTS>(events: Record<Type, unknown>): Record<Type, Report> {
  const hear =
    (type: Type): Report =>
    (tx, { orderId, reason }) =>
      tellSaga(tx, orderId, { ...REPORTS[type], refusal: reason });
  return Object.fromEntries((Object.keys(events) as Type[]).map((type) => [type, hear(type)])) as Record<Type, Report>;
}
