export * from './bookings.ts';
export * from './rooms.ts';
