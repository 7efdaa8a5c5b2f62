import { duration, setting } from '@tiffin/kit';

/** The order's stock, coupon and points stay taken for as long as a challenge lasts. */
export const challengeTimeout = setting(
  {
    /** @setting How long a cardholder has for 3-D Secure. */
    TIFFIN_CHALLENGE_TIMEOUT: duration('10m'),
  },
  (values) => values.TIFFIN_CHALLENGE_TIMEOUT,
);
