/** A store or a rider. They may have the same ID. */
export interface Payee {
  kind: 'store' | 'rider';
  id: string;
}

/** How the API names a payee: one of the two is null. */
export interface PayeeIds {
  storeId: string | null;
  riderId: string | null;
}

export const payeeOf = ({ storeId, riderId }: PayeeIds): Payee =>
  storeId === null ? { kind: 'rider', id: riderId ?? '' } : { kind: 'store', id: storeId };

export const PAYEE_PATHS = {
  store: {
    onboarding: '/api/settlement/stores/{id}/onboarding',
    payouts: '/api/settlement/stores/{id}/payouts',
    statement: '/api/settlement/stores/{id}/statement',
    csv: '/api/settlement/stores/{id}/statement.csv',
    writeOff: '/api/settlement/stores/{id}/write-off',
  },
  rider: {
    onboarding: '/api/settlement/riders/{id}/onboarding',
    payouts: '/api/settlement/riders/{id}/payouts',
    statement: '/api/settlement/riders/{id}/statement',
    csv: '/api/settlement/riders/{id}/statement.csv',
    writeOff: '/api/settlement/riders/{id}/write-off',
  },
} as const;
