import { stripeAccess } from '@tiffin/stripe';

/** Payment has the rest of the account's rate. */
export const { client: stripe, patientClient: patientStripe, room: roomAtStripe, shareLimits } = stripeAccess(1 / 4);
