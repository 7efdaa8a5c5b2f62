const ROW = 'docs/recovery.md#correcting-a-row';
const part = encodeURIComponent;

/** What a finding tells the operator to do. A test checks that each route, command and page in here exists. */
export const repairs = {
  reconcile: (orderId: string) => `POST /api/payments/${orderId}/reconcile`,
  republish: (orderId: string) => `POST /api/orders/${orderId}/republish`,
  chooseOrder: (orderId: string) =>
    `If the order is right, POST /api/orders/${orderId}/republish. Otherwise correct its row by hand: ${ROW}`,
  refundAgain: (orderId: string) => `POST /api/payments/${orderId}/release`,
  answerTicket: (orderId: string) => `Have the store accept or reject it, or POST /api/orders/${orderId}/cancel`,
  resolveAgain: (orderId: string) =>
    `POST /api/orders/${orderId}/resolve with the {"fault"} that settlement has, and its {"riderPay"} if it has one`,
  expectAgain: (orderId: string) =>
    `Ask the store, then POST /api/tickets/${orderId}/delay with the true {"readyInMinutes"}`,
  stranded: () => 'See to the order, then correct its records: docs/recovery.md#a-stranded-order',
  assignAgain: (orderId: string) =>
    `POST /api/deliveries/${orderId}/assign with another {"riderId"}. Delivery's log says why the timeout fails.`,
  undoAtStripe: (orderId: string) =>
    `Refund or cancel it at Stripe (docs/recovery.md#money-that-only-stripe-has), then POST /api/payments/${orderId}/reconcile`,
  askStripe: () => 'Ask Stripe about it: docs/recovery.md#money-that-only-stripe-has',
  unknownOrder: () => 'Bring the order back, or give its money back: docs/recovery.md#an-order-that-does-not-exist',
  refundLostOrder: (orderId: string) =>
    `Bring the order back (docs/recovery.md#an-order-that-does-not-exist), or POST /api/settlement/reconciliation, then POST /api/settlement/exceptions/${orderId}/refund`,
  matchOrder: (orderId: string) =>
    `POST /api/settlement/reconciliation. If it stays, POST /api/settlement/exceptions/${orderId}/book with {"account", "reason"}`,
  bookException: (id: string) => `POST /api/settlement/exceptions/${id}/book with {"account", "reason"}`,
  importAgain: () => 'POST /api/settlement/reconciliation. If it stays: docs/recovery.md#a-transaction-that-is-missing',
  invoices: () => 'Correct the ledger if it has findings too, then: docs/recovery.md#invoices-that-do-not-add-up',
  countStock: (storeId: string, itemId: string) =>
    `PUT /api/stock/${part(storeId)}/${part(itemId)} with {"available": null}, and again with the true count`,
  overusedCoupon: () => 'Cancel an order, or allow the use: docs/recovery.md#a-coupon-used-too-often',
  setTerms: (storeId: string) => `PUT /api/settlement/stores/${part(storeId)} with the store's true terms`,
  resolveTransfer: (transferId: string) =>
    `POST /api/settlement/runs, then POST /api/settlement/unknown-transfers/${transferId}/resolve`,
  creditAgain: () =>
    `Repeat its POST /api/settlement/credits, with the same body and Idempotency-Key. Otherwise: ${ROW}`,
  rebuild: (service: string) => `tiffin rebuild ${service}`,
  deadLetter: () => 'tiffin dead-letters list, and tiffin dead-letters replay once its cause is fixed',
  call: () => 'tiffin calls list, and docs/runbooks.md#tiffinpaymentoutcomeunknown',
  saga: () => 'Remove what its step waits for: docs/runbooks.md#tiffinsagastuck',
  preparedTransaction: () => 'Let it end, or roll it back: docs/runbooks.md#tiffinpreparedtransactionold',
  timer: () => "Remove the cause of its timer's failure: docs/runbooks.md#tiffintimersfailing",
  messages: () => 'tiffin status shows what has stopped. If messages are lost, tiffin resend',
  resend: () => `After a restore, tiffin resend. Otherwise correct the row by hand: ${ROW}`,
  row: () => `Correct the row by hand, or restore its database: ${ROW}`,
  ledger: () => 'Correct the ledger by hand, or restore settlement: docs/recovery.md#correcting-the-ledger',
  checkpoints: () => 'Correct the ledger if it has findings too, then: docs/recovery.md#rebuilding-the-checkpoints',
  lostWork: () => 'End it by hand, or restore its database: docs/recovery.md#work-that-nothing-will-finish',
} satisfies Record<string, (...ids: string[]) => string>;
