import { z } from 'zod';

export const bookingId = z.guid();
export const room = z.string().min(1).max(20);
export const night = z.iso.date().refine((date) => date >= '2000', 'expected a date from the year 2000 on');

/** Messages with the same key are handled in order. All of a saga's commands have its key. */
export const byBooking = (message: { bookingId: string }): string => message.bookingId;
