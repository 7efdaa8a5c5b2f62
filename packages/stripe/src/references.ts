/** Stripe names another object by its ID, or gives the whole object where that was expanded. */
export const idOf = (reference: string | { id: string } | null): string | undefined =>
  typeof reference === 'string' ? reference : reference?.id;
