import ms from 'ms';

/** The waits between the ten attempts at a webhook or a mail, which span about 21 hours. */
export const RETRY_AFTER_MS = (['2s', '10s', '30s', '2m', '10m', '30m', '2h', '6h', '12h'] as const).map((it) =>
  ms(it),
);
