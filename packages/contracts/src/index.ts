export * from './consumer.ts';
export * from './delivery.ts';
export * from './installation.ts';
export * from './kitchen.ts';
export * from './order.ts';
export * from './payment.ts';
export * from './settlement.ts';
export * from './values.ts';
