// `npm run api-types` writes this file from the services' routes.

export interface Paths {
  '/api/backoffice/orders': {
    parameters: {
      cursor?: string;
      limit?: number;
      /**
       * An order's ID or its last six characters, a customer's or store's ID, or a part of a store's name
       */
      search?: string;
      /**
       * Up to 50 customers whose orders `search` finds too, as IDs with spaces between
       */
      searchConsumers?: string;
      consumerId?: string;
      storeId?: string;
      storeOpen?: 'true' | 'false';
      state?: 'APPROVAL_PENDING' | 'APPROVED' | 'REJECTED' | 'REVISION_PENDING' | 'CANCEL_PENDING' | 'CANCELED';
      payment?: 'PENDING' | 'AUTHORIZED' | 'DECLINED' | 'CAPTURED' | 'VOIDED' | 'REFUND_PENDING' | 'REFUNDED';
      cooking?:
        | 'CREATE_PENDING'
        | 'AWAITING_ACCEPTANCE'
        | 'REVISION_PENDING'
        | 'ACCEPTED'
        | 'COOKING'
        | 'READY'
        | 'REJECTED'
        | 'CANCELED'
        | 'WASTED';
      delivery?: 'WAITING' | 'ASSIGNED' | 'PICKED_UP' | 'DELIVERED' | 'FAILED' | 'CANCELED';
      settlement?: 'OPEN' | 'HOLD' | 'READY' | 'COMPLETED' | 'CANCELED';
      /**
       * Held for this reason, alone or among others
       */
      holdReason?: 'operator' | 'awaiting_fault' | 'disputed' | 'capture_failed' | 'refund_pending' | 'no_terms';
      refundRequested?: 'true' | 'false';
      /**
       * Placed from this local date or instant
       */
      from?: string;
      /**
       * Placed up to the end of this local date, or before this instant
       */
      to?: string;
      sort?: '-placedAt' | 'placedAt' | '-heldAmount' | 'heldAmount';
    };
    get: {
      answer: {
        items: OrderRow[];
        next: string | null;
        /**
         * What the services committed before this time is included
         */
        asOf: string;
        /**
         * The services that hold `asOf` back by more than two seconds
         */
        behind: string[];
        /**
         * While true, what a rebuild has yet to reach may be missing
         */
        rebuilding: boolean;
      };
    };
  };
  '/api/backoffice/order-filters': {
    parameters: {};
    get: {
      answer: OrderFilterChoices;
    };
  };
  '/api/backoffice/orders/{id}': {
    parameters: {
      id: string;
    };
    get: {
      answer: {
        orderId: string;
        asOf: string;
        /**
         * The answer of GET /api/orders/{id}, or null
         */
        order: {
          [k: string]: unknown;
        };
        /**
         * The items of GET /api/orders/{id}/sagas, or null
         */
        sagas: {
          [k: string]: unknown;
        };
        /**
         * The answer of GET /api/payments/{orderId}, or null
         */
        payment: {
          [k: string]: unknown;
        };
        /**
         * The answer of GET /api/tickets/{orderId}, or null
         */
        ticket: {
          [k: string]: unknown;
        };
        /**
         * The answer of GET /api/deliveries/{orderId}, or null
         */
        delivery: {
          [k: string]: unknown;
        };
        /**
         * The answer of GET /api/settlement/orders/{orderId}, or null
         */
        settlement: {
          [k: string]: unknown;
        };
        /**
         * The parts that are null because their owner did not answer
         */
        unavailable: string[];
      };
    };
  };
  '/api/backoffice/top-stores': {
    parameters: {
      month?: string;
      limit?: number;
    };
    get: {
      answer: {
        /**
         * What the services committed before this time is included
         */
        asOf: string;
        /**
         * The services that hold `asOf` back by more than two seconds
         */
        behind: string[];
        /**
         * While true, what a rebuild has yet to reach may be missing
         */
        rebuilding: boolean;
        month: string;
        items: TopStore[];
        next: null;
      };
    };
  };
  '/api/pipeline/{service}': {
    parameters: {
      service: string;
    };
    get: {
      answer: Pipeline;
    };
  };
  '/api/dead-letters/{service}': {
    parameters: {
      cursor?: string;
      limit?: number;
      service: string;
    };
    get: {
      answer: {
        items: DeadLetter[];
        next: string | null;
      };
    };
  };
  '/api/dead-letters/{service}/{id}': {
    parameters: {
      id: string;
      service: string;
    };
    get: {
      answer: {
        id: string;
        topic: string;
        key: string;
        type: string | null;
        /**
         * `failed`, `unreadable`, or `too_old` for one that may have been applied already
         */
        fault: string | null;
        error: string | null;
        attempts: number;
        /**
         * Later messages of the same topic and key that wait for this one
         */
        waitingBehind: number;
        parkedAt: string;
        body: string;
      };
    };
  };
  '/api/dead-letters/{service}/{id}/outcome': {
    parameters: {
      id: string;
      service: string;
    };
    get: {
      answer: DeadLetterOutcome;
    };
  };
  '/api/dead-letters/{service}/{id}/replay': {
    parameters: {
      id: string;
      service: string;
    };
    post: {
      answer: {
        id: string;
      };
    };
  };
  '/api/dead-letters/{service}/{id}/discard': {
    parameters: {
      id: string;
      service: string;
    };
    post: {
      answer: {
        id: string;
      };
    };
  };
  '/api/outside-calls/{service}': {
    parameters: {
      cursor?: string;
      limit?: number;
      /**
       * Count one as overdue from this age
       */
      olderThanSeconds?: number;
      service: string;
    };
    get: {
      answer: {
        items: OutsideCall[];
        next: string | null;
      };
    };
  };
  '/api/outside-calls/{service}/{id}/release': {
    parameters: {
      id: string;
      service: string;
    };
    post: {
      body?: {
        /**
         * Release it only if it is still in this round
         */
        round?: number;
      };
      answer: {
        id: string;
        /**
         * 1, plus one for each release
         */
        round: number;
      };
    };
  };
  '/api/sagas/{service}': {
    parameters: {
      cursor?: string;
      limit?: number;
      olderThanSeconds?: number;
      service: string;
    };
    get: {
      answer: {
        items: RunningSaga[];
        next: string | null;
      };
    };
  };
  '/api/operator-actions/{service}': {
    parameters: {
      cursor?: string;
      limit?: number;
      /**
       * Only those with this path
       */
      path?: string;
      service: string;
    };
    get: {
      answer: {
        items: OperatorAction[];
        next: string | null;
      };
    };
  };
  '/api/vitals/{service}': {
    parameters: {
      service: string;
    };
    get: {
      answer: Vitals;
    };
  };
  '/api/consumers': {
    parameters: {
      cursor?: string;
      limit?: number;
      /**
       * A part of the name, the e-mail address or the ID
       */
      search?: string;
      canOrder?: 'true' | 'false';
    };
    get: {
      answer: {
        items: Consumer[];
        next: string | null;
      };
    };
  };
  '/api/consumers/{id}': {
    parameters: {
      id: string;
    };
    put: {
      body: {
        name: string;
        /**
         * Where news of their orders goes. Default: as before.
         */
        email?: string | null;
        /**
         * Only an operator may change it. True for a new consumer.
         */
        canOrder?: boolean;
      };
      answer: Consumer;
    };
    get: {
      answer: Consumer;
    };
    delete: {
      answer: unknown;
    };
  };
  '/api/riders': {
    parameters: {
      cursor?: string;
      limit?: number;
      available?: 'true' | 'false';
      busy?: 'true' | 'false';
      standing?: 'active' | 'suspended';
      /**
       * A part of the ID
       */
      search?: string;
    };
    get: {
      answer: {
        items: RiderRow[];
        next: string | null;
      };
    };
  };
  '/api/riders/{id}': {
    parameters: {
      id: string;
    };
    put: {
      body: {
        available: boolean;
      };
      answer: Rider;
    };
    get: {
      answer: Rider;
    };
  };
  '/api/riders/{id}/standing': {
    parameters: {
      id: string;
    };
    put: {
      body: {
        standing: 'active' | 'suspended';
      };
      answer: Rider;
    };
  };
  '/api/deliveries': {
    parameters: {
      cursor?: string;
      limit?: number;
      state?: 'WAITING' | 'ASSIGNED' | 'PICKED_UP';
    };
    get: {
      answer: {
        items: Delivery[];
        next: string | null;
      };
    };
  };
  '/api/deliveries/{orderId}': {
    parameters: {
      orderId: string;
    };
    get: {
      answer: {
        orderId: string;
        state: 'WAITING' | 'ASSIGNED' | 'PICKED_UP' | 'DELIVERED' | 'FAILED' | 'CANCELED';
        riderId: string | null;
        foodReady: boolean;
        /**
         * When the store expects the food or, once `foodReady`, when it was ready
         */
        readyAt: string;
        /**
         * From when it needs a rider
         */
        dueAt: string;
        /**
         * It gets no rider from dispatch until its food is ready
         */
        storeLate: boolean;
        /**
         * The rider's reason, once it has FAILED
         */
        failure: string | null;
        pickup: {
          name: string;
          address: string;
        } | null;
        items:
          | {
              name: string;
              options: string[];
              quantity: number;
            }[]
          | null;
        address: string | null;
        customerName: string | null;
        phone: string | null;
        riderNote: string | null;
        /**
         * Without the tip
         */
        pay: number | null;
        tip: number | null;
        /**
         * Its rider gets the food from another rider, who had picked it up
         */
        takenOver: boolean;
      };
    };
  };
  '/api/deliveries/{orderId}/assignments': {
    parameters: {
      orderId: string;
    };
    get: {
      answer: {
        items: Assignment[];
        next: string | null;
      };
    };
  };
  '/api/deliveries/{orderId}/decline': {
    parameters: {
      orderId: string;
    };
    post: {
      answer: Delivery;
    };
  };
  '/api/deliveries/{orderId}/pickup': {
    parameters: {
      orderId: string;
    };
    post: {
      answer: Delivery;
    };
  };
  '/api/deliveries/{orderId}/complete': {
    parameters: {
      orderId: string;
    };
    post: {
      answer: Delivery;
    };
  };
  '/api/deliveries/{orderId}/fail': {
    parameters: {
      orderId: string;
    };
    post: {
      body: {
        reason: string;
      };
      answer: Delivery;
    };
  };
  '/api/deliveries/{orderId}/assign': {
    parameters: {
      orderId: string;
    };
    post: {
      body: {
        riderId: string;
      };
      answer: Delivery;
    };
  };
  '/api/stores/{id}': {
    parameters: {
      id: string;
    };
    put: {
      body: {
        name: string;
        address: string;
        /**
         * For a store without zones
         */
        deliveryFee: number;
        /**
         * Turn it off to take no orders, whatever the hours
         */
        open: boolean;
        /**
         * In the installation's time zone. None means always.
         *
         * @maxItems 70
         */
        hours?: {
          day: 'mon' | 'tue' | 'wed' | 'thu' | 'fri' | 'sat' | 'sun';
          from: string;
          /**
           * On the next day, unless it is later than `from`
           */
          to: string;
        }[];
        /**
         * @maxItems 400
         */
        closedDates?: string[];
        /**
         * The least that the food may come to, before any discount
         */
        minimumOrder?: number;
        /**
         * By postcode prefix, where the longest decides. None means anywhere.
         *
         * @maxItems 50
         */
        zones?: {
          /**
           * @minItems 1
           * @maxItems 2000
           */
          postcodes: string[];
          deliveryFee: number;
        }[];
        /**
         * Whether customers may collect their orders
         */
        pickup?: boolean;
        phone?: string | null;
        /**
         * Where news of its payouts goes
         */
        email?: string | null;
      };
      answer: Store;
    };
    get: {
      answer: Store;
    };
  };
  '/api/stores/{id}/open': {
    parameters: {
      id: string;
    };
    put: {
      body: {
        /**
         * Turn it off to take no orders, whatever the hours
         */
        open: boolean;
      };
      answer: Store;
    };
  };
  '/api/stores/{id}/standing': {
    parameters: {
      id: string;
    };
    put: {
      body: {
        standing: 'active' | 'suspended';
      };
      answer: Store;
    };
  };
  '/api/stores': {
    parameters: {
      cursor?: string;
      limit?: number;
      standing?: 'pending' | 'active' | 'suspended';
      /**
       * A part of the name or the ID
       */
      search?: string;
    };
    get: {
      answer: {
        items: Store[];
        next: string | null;
      };
    };
  };
  '/api/memberships': {
    parameters: {};
    get: {
      answer: {
        items: Membership[];
        next: string | null;
      };
    };
  };
  '/api/stores/{id}/members': {
    parameters: {
      id: string;
    };
    get: {
      answer: {
        items: Member[];
        next: string | null;
      };
    };
  };
  '/api/stores/{id}/members/{subject}': {
    parameters: {
      id: string;
      subject: string;
    };
    put: {
      body: {
        role: 'owner' | 'staff';
      };
      answer: Member;
    };
    delete: {
      answer: unknown;
    };
  };
  '/api/stores/{id}/keys': {
    parameters: {
      id: string;
    };
    post: {
      body?: {
        name?: string;
      };
      answer: NewApiKey;
    };
    get: {
      answer: {
        items: ApiKey[];
        next: string | null;
      };
    };
  };
  '/api/stores/{id}/keys/{keyId}': {
    parameters: {
      id: string;
      keyId: string;
    };
    delete: {
      answer: unknown;
    };
  };
  '/api/stores/{id}/menu': {
    parameters: {
      id: string;
    };
    put: {
      body: {
        items: {
          id: string;
          name: string;
          price: number;
          /**
           * The rate of the tax that the price includes
           */
          taxBp?: number;
          soldOut?: boolean;
          /**
           * @maxItems 20
           */
          optionGroups?: string[];
          category?: string;
          description?: string;
          imageUrl?: string;
          /**
           * An empty list declares that there are none. Null, or no list, declares nothing.
           */
          allergens?: string[] | null;
        }[];
        optionGroups?: {
          id: string;
          name: string;
          min: number;
          max: number;
          /**
           * @minItems 1
           * @maxItems 200
           */
          options: {
            id: string;
            name: string;
            price: number;
            soldOut?: boolean;
            /**
             * An empty list declares that there are none. Null, or no list, declares nothing.
             */
            allergens?: string[] | null;
          }[];
        }[];
      };
      answer: Menu;
    };
    get: {
      answer: Menu;
    };
  };
  '/api/stores/{id}/menu/items/{itemId}': {
    parameters: {
      id: string;
      itemId: string;
    };
    patch: {
      body: {
        soldOut: boolean;
      };
      answer: {
        soldOut: boolean;
        id: string;
      };
    };
  };
  '/api/stores/{id}/menu/options/{optionId}': {
    parameters: {
      id: string;
      optionId: string;
    };
    patch: {
      body: {
        soldOut: boolean;
      };
      answer: {
        soldOut: boolean;
        id: string;
      };
    };
  };
  '/api/stores/{id}/menu.csv': {
    parameters: {
      id: string;
      /**
       * Answer as the import would, and save nothing
       */
      dryRun?: 'true' | 'false';
    };
    get: {
      answer: unknown;
    };
    put: {
      body: Blob;
      answer: Menu;
    };
  };
  '/api/tickets/stream': {
    parameters: {
      /**
       * Default: an API key's store, or the first of the caller's memberships
       */
      storeId?: string;
    };
    get: {
      answer: unknown;
    };
  };
  '/api/tickets': {
    parameters: {
      cursor?: string;
      limit?: number;
      /**
       * Default: an API key's store, or the first of the caller's memberships
       */
      storeId?: string;
      state?:
        | 'CREATE_PENDING'
        | 'AWAITING_ACCEPTANCE'
        | 'REVISION_PENDING'
        | 'ACCEPTED'
        | 'COOKING'
        | 'READY'
        | 'REJECTED'
        | 'CANCELED'
        | 'WASTED';
      /**
       * Only cancellations that nobody has acknowledged
       */
      unacknowledged?: 'true';
    };
    get: {
      answer: {
        items: Ticket[];
        next: string | null;
      };
    };
  };
  '/api/tickets/{orderId}': {
    parameters: {
      orderId: string;
    };
    get: {
      answer: Ticket;
    };
  };
  '/api/tickets/{orderId}/accept': {
    parameters: {
      orderId: string;
    };
    post: {
      body: {
        readyInMinutes: number;
      };
      answer: Ticket;
    };
  };
  '/api/tickets/{orderId}/reject': {
    parameters: {
      orderId: string;
    };
    post: {
      answer: Ticket;
    };
  };
  '/api/tickets/{orderId}/delay': {
    parameters: {
      orderId: string;
    };
    post: {
      body: {
        readyInMinutes: number;
      };
      answer: Ticket;
    };
  };
  '/api/tickets/{orderId}/remove-lines': {
    parameters: {
      orderId: string;
    };
    post: {
      body: {
        /**
         * @minItems 1
         * @maxItems 100
         */
        lines: {
          lineId: string;
          quantity: number;
        }[];
      };
      answer: Ticket;
    };
  };
  '/api/tickets/{orderId}/start': {
    parameters: {
      orderId: string;
    };
    post: {
      answer: Ticket;
    };
  };
  '/api/tickets/{orderId}/ready': {
    parameters: {
      orderId: string;
    };
    post: {
      answer: Ticket;
    };
  };
  '/api/tickets/{orderId}/hand-over': {
    parameters: {
      orderId: string;
    };
    post: {
      answer: Ticket;
    };
  };
  '/api/tickets/{orderId}/not-collected': {
    parameters: {
      orderId: string;
    };
    post: {
      answer: Ticket;
    };
  };
  '/api/tickets/{orderId}/acknowledge': {
    parameters: {
      orderId: string;
    };
    post: {
      answer: Ticket;
    };
  };
  '/api/stores/{id}/webhooks': {
    parameters: {
      id: string;
    };
    post: {
      body: {
        url: string;
      };
      answer: NewWebhook;
    };
    get: {
      answer: {
        items: Webhook[];
        next: string | null;
      };
    };
  };
  '/api/stores/{id}/webhooks/{webhookId}': {
    parameters: {
      id: string;
      webhookId: string;
    };
    delete: {
      answer: unknown;
    };
  };
  '/api/stores/{id}/webhooks/{webhookId}/deliveries': {
    parameters: {
      id: string;
      webhookId: string;
      cursor?: string;
      limit?: number;
    };
    get: {
      answer: {
        items: WebhookDelivery[];
        next: string | null;
      };
    };
  };
  '/api/stores/{id}/webhooks/{webhookId}/deliveries/{deliveryId}/replay': {
    parameters: {
      id: string;
      webhookId: string;
      deliveryId: string;
    };
    post: {
      answer: WebhookDelivery;
    };
  };
  '/api/quotes': {
    parameters: {};
    post: {
      body: {
        storeId: string;
        /**
         * @minItems 1
         * @maxItems 100
         */
        lines: {
          itemId: string;
          quantity: number;
          /**
           * The IDs of the chosen options, from any of its groups
           *
           * @maxItems 300
           */
          options?: string[];
          /**
           * For the store
           */
          note?: string;
        }[];
        /**
         * Default: delivery
         */
        fulfilment?: 'delivery' | 'pickup';
        /**
         * Needed to order a delivery
         */
        address?: string;
        /**
         * Needed for delivery by a store that has zones
         */
        postcode?: string;
        phone?: string;
        /**
         * Needed to order, unless the total is 0
         */
        paymentMethod?: string;
        /**
         * Whether the customer agrees to have the card kept, which lets a revision use it. Default: true
         */
        saveCard?: boolean;
        couponCode?: string;
        /**
         * Points to spend. No more are taken than the order costs without its tip.
         */
        points?: number;
        /**
         * For the rider, who gets all of it
         */
        tip?: number;
        /**
         * For the store
         */
        note?: string;
        /**
         * For the rider
         */
        riderNote?: string;
        /**
         * The total that the customer saw. Another total is a 409 `total_changed`, which has the `amounts`.
         */
        expectedTotal?: number;
        /**
         * For an operator who orders for a customer
         */
        consumerId?: string;
      };
      answer: Quote;
    };
  };
  '/api/orders': {
    parameters: {
      cursor?: string;
      limit?: number;
      /**
       * For an operator
       */
      consumerId?: string;
    };
    post: {
      body: {
        storeId: string;
        /**
         * @minItems 1
         * @maxItems 100
         */
        lines: {
          itemId: string;
          quantity: number;
          /**
           * The IDs of the chosen options, from any of its groups
           *
           * @maxItems 300
           */
          options?: string[];
          /**
           * For the store
           */
          note?: string;
        }[];
        /**
         * Default: delivery
         */
        fulfilment?: 'delivery' | 'pickup';
        /**
         * Needed to order a delivery
         */
        address?: string;
        /**
         * Needed for delivery by a store that has zones
         */
        postcode?: string;
        phone?: string;
        /**
         * Needed to order, unless the total is 0
         */
        paymentMethod?: string;
        /**
         * Whether the customer agrees to have the card kept, which lets a revision use it. Default: true
         */
        saveCard?: boolean;
        couponCode?: string;
        /**
         * Points to spend. No more are taken than the order costs without its tip.
         */
        points?: number;
        /**
         * For the rider, who gets all of it
         */
        tip?: number;
        /**
         * For the store
         */
        note?: string;
        /**
         * For the rider
         */
        riderNote?: string;
        /**
         * The total that the customer saw. Another total is a 409 `total_changed`, which has the `amounts`.
         */
        expectedTotal?: number;
        /**
         * For an operator who orders for a customer
         */
        consumerId?: string;
      };
      answer: Order;
    };
    get: {
      answer: {
        items: Order[];
        next: string | null;
      };
    };
  };
  '/api/orders/stream': {
    parameters: {
      /**
       * For an operator
       */
      consumerId?: string;
    };
    get: {
      answer: unknown;
    };
  };
  '/api/orders/{id}': {
    parameters: {
      id: string;
    };
    get: {
      answer: Order;
    };
  };
  '/api/orders/{id}/sagas': {
    parameters: {
      id: string;
    };
    get: {
      answer: {
        items: Saga[];
        next: string | null;
      };
    };
  };
  '/api/orders/{id}/cancel': {
    parameters: {
      id: string;
    };
    post: {
      body?: {
        reason?: string;
      };
      answer: {
        id: string;
        version: number;
        state: 'APPROVAL_PENDING' | 'APPROVED' | 'REJECTED' | 'REVISION_PENDING' | 'CANCEL_PENDING' | 'CANCELED';
        /**
         * What to tell the customer
         */
        stage:
          | 'placing'
          | 'sent_to_store'
          | 'accepted'
          | 'cooking'
          | 'ready'
          | 'on_the_way'
          | 'delivered'
          | 'undelivered'
          | 'rejected'
          | 'canceling'
          | 'canceled';
        /**
         * `reasonText` if there is one, and otherwise `reasonCode`
         */
        reason: string | null;
      };
    };
  };
  '/api/orders/{id}/resolve': {
    parameters: {
      id: string;
    };
    post: {
      body: {
        fault: 'customer' | 'store' | 'platform';
        /**
         * For a rider who should get less than the usual pay
         */
        riderPay?: number;
      };
      answer: Order;
    };
  };
  '/api/order-queue': {
    parameters: {
      cursor?: string;
      limit?: number;
      why?: 'late' | 'uncollected' | 'undelivered';
    };
    get: {
      answer: {
        items: QueuedOrder[];
        next: string | null;
      };
    };
  };
  '/api/orders/{id}/refunds': {
    parameters: {
      id: string;
    };
    post: {
      body: {
        reason: string;
        /**
         * Default: all that is left, apart from the tip
         */
        amount?: number;
        /**
         * In place of `amount`
         *
         * @minItems 1
         * @maxItems 100
         */
        lines?: {
          lineId: string;
          quantity: number;
        }[];
      };
      answer: Refund;
    };
  };
  '/api/orders/{id}/refunds/{refundId}/decision': {
    parameters: {
      id: string;
      refundId: string;
    };
    post: {
      body:
        | {
            approve: true;
            fault: 'store' | 'platform';
          }
        | {
            approve: false;
            fault?: ('store' | 'platform') | null;
          };
      answer: Refund;
    };
  };
  '/api/stock/{storeId}': {
    parameters: {
      storeId: string;
    };
    get: {
      answer: {
        items: {
          itemId: string;
          available: number;
        }[];
      };
    };
  };
  '/api/stock/{storeId}/{itemId}': {
    parameters: {
      storeId: string;
      itemId: string;
    };
    put: {
      body: {
        available: number | null;
      };
      answer: Stock;
    };
    get: {
      answer: Stock;
    };
  };
  '/api/coupons': {
    parameters: {
      cursor?: string;
      limit?: number;
      standing?: 'active' | 'suspended';
      /**
       * A part of the code
       */
      search?: string;
    };
    get: {
      answer: {
        items: Coupon[];
        next: string | null;
      };
    };
  };
  '/api/coupons/{code}': {
    parameters: {
      code: string;
    };
    put: {
      body: {
        amount: number;
        /**
         * In all, those already made included
         */
        uses: number;
        /**
         * The store's share of the discount. The platform funds the rest.
         */
        storeShareBp: number;
        /**
         * Null is unlimited. A new coupon has 1.
         */
        usesPerConsumer?: number | null;
        /**
         * The least that the food may come to
         */
        minimumSubtotal?: number;
        expiresAt?: string | null;
      };
      answer: Coupon;
    };
    get: {
      answer: Coupon;
    };
  };
  '/api/coupons/{code}/standing': {
    parameters: {
      code: string;
    };
    put: {
      body: {
        standing: 'active' | 'suspended';
      };
      answer: Coupon;
    };
  };
  '/api/payments/{orderId}': {
    parameters: {
      orderId: string;
    };
    get: {
      answer: Payment;
    };
  };
  '/api/disputes': {
    parameters: {
      cursor?: string;
      limit?: number;
      /**
       * List the closed ones instead
       */
      closed?: 'true' | 'false';
    };
    get: {
      answer: {
        items: Dispute[];
        next: string | null;
      };
    };
  };
  '/api/settlement/stores/{id}': {
    parameters: {
      id: string;
    };
    put: {
      body: {
        commissionBp: number;
        /**
         * By `stripe`, a connected account's ID, or null to leave it to the payee's onboarding. By `bank`, the account as your bank's file needs it. Default: as before, and at first null.
         */
        payoutAccount?: string | null;
        /**
         * Default: as before, and at first `stripe`
         */
        payoutMethod?: ('stripe' | 'bank') | null;
        /**
         * The store makes up what a delivery fee lacks of this. Default: as before, and at first 0.
         */
        minRiderPay?: number;
        businessNumber?: string | null;
      };
      answer: StoreAccount;
    };
    get: {
      answer: StoreAccount;
    };
  };
  '/api/settlement/riders': {
    parameters: {
      cursor?: string;
      limit?: number;
    };
    get: {
      answer: {
        items: {
          riderId: string;
          owed: number;
        }[];
        next: string | null;
      };
    };
  };
  '/api/settlement/riders/{id}': {
    parameters: {
      id: string;
    };
    put: {
      body?: {
        /**
         * By `stripe`, a connected account's ID, or null to leave it to the payee's onboarding. By `bank`, the account as your bank's file needs it. Default: as before, and at first null.
         */
        payoutAccount?: string | null;
        /**
         * Default: as before, and at first `stripe`
         */
        payoutMethod?: ('stripe' | 'bank') | null;
      };
      answer: RiderAccount;
    };
    get: {
      answer: RiderAccount;
    };
  };
  '/api/settlement/stores/{id}/onboarding': {
    parameters: {
      id: string;
    };
    post: {
      body?: {};
      answer: OnboardingLink;
    };
    get: {
      answer: Onboarding;
    };
  };
  '/api/settlement/riders/{id}/onboarding': {
    parameters: {
      id: string;
    };
    post: {
      body?: {};
      answer: OnboardingLink;
    };
    get: {
      answer: Onboarding;
    };
  };
  '/api/settlement/stores/{id}/statement': {
    parameters: {
      id: string;
      cursor?: string;
      limit?: number;
      /**
       * A local date or an instant, included
       */
      from?: string;
      /**
       * A local date, included, or an instant, excluded
       */
      to?: string;
      /**
       * Only the lines that this payout carries
       */
      payoutId?: string;
      sort?: 'bookedAt' | '-bookedAt';
    };
    get: {
      answer: {
        items: StatementLine[];
        next: string | null;
        currency: string;
        totals: {
          subtotal: number;
          storeDiscount: number;
          base: number;
          commission: number;
          vat: number;
          net: number;
          /**
           * What the store adds to the delivery fee, to reach its rider's minimum pay
           */
          riderTopUp: number;
        };
      };
    };
  };
  '/api/settlement/stores/{id}/statement.csv': {
    parameters: {
      id: string;
      /**
       * A local date or an instant, included
       */
      from?: string;
      /**
       * A local date, included, or an instant, excluded
       */
      to?: string;
      /**
       * Only the lines that this payout carries
       */
      payoutId?: string;
    };
    get: {
      answer: unknown;
    };
  };
  '/api/settlement/riders/{id}/statement': {
    parameters: {
      id: string;
      cursor?: string;
      limit?: number;
      /**
       * A local date or an instant, included
       */
      from?: string;
      /**
       * A local date, included, or an instant, excluded
       */
      to?: string;
      /**
       * Only the lines that this payout carries
       */
      payoutId?: string;
      sort?: 'bookedAt' | '-bookedAt';
    };
    get: {
      answer: {
        items: StatementLine[];
        next: string | null;
        currency: string;
        totals: {
          subtotal: number;
          storeDiscount: number;
          base: number;
          commission: number;
          vat: number;
          net: number;
          /**
           * What the store adds to the delivery fee, to reach its rider's minimum pay
           */
          riderTopUp: number;
        };
      };
    };
  };
  '/api/settlement/riders/{id}/statement.csv': {
    parameters: {
      id: string;
      /**
       * A local date or an instant, included
       */
      from?: string;
      /**
       * A local date, included, or an instant, excluded
       */
      to?: string;
      /**
       * Only the lines that this payout carries
       */
      payoutId?: string;
    };
    get: {
      answer: unknown;
    };
  };
  '/api/settlement/stores/{id}/invoices': {
    parameters: {
      id: string;
      cursor?: string;
      limit?: number;
    };
    get: {
      answer: {
        items: Invoice[];
        next: string | null;
      };
    };
  };
  '/api/settlement/stores/{id}/invoices/{number}/page': {
    parameters: {
      id: string;
      number: number;
    };
    get: {
      answer: unknown;
    };
  };
  '/api/settlement/orders/{orderId}': {
    parameters: {
      orderId: string;
    };
    get: {
      answer: Settlement;
    };
  };
  '/api/settlement/orders/{orderId}/hold': {
    parameters: {
      orderId: string;
    };
    post: {
      body: {
        reason: string;
      };
      answer: Settlement;
    };
  };
  '/api/settlement/orders/{orderId}/release': {
    parameters: {
      orderId: string;
    };
    post: {
      body?: {
        reason?: string;
      };
      answer: Settlement;
    };
  };
  '/api/settlement/orders/{orderId}/fault': {
    parameters: {
      orderId: string;
    };
    post: {
      body: {
        fault: 'store' | 'platform';
        /**
         * For wasted food whose rider should get less than the usual pay
         */
        riderPay?: number;
      };
      answer: Settlement;
    };
  };
  '/api/settlement/stores/{id}/held-orders': {
    parameters: {
      id: string;
      cursor?: string;
      limit?: number;
    };
    get: {
      answer: {
        items: HeldOrder[];
        next: string | null;
      };
    };
  };
  '/api/settlement/runs': {
    parameters: {
      cursor?: string;
      limit?: number;
    };
    post: {
      body?: {
        /**
         * Orders delivered before this instant are paid. Default: now.
         */
        cutoff?: string;
      };
      answer: Run;
    };
    get: {
      answer: {
        items: RunSummary[];
        next: string | null;
      };
    };
  };
  '/api/settlement/runs/{id}': {
    parameters: {
      id: string;
    };
    get: {
      answer: Run;
    };
  };
  '/api/settlement/reconciliation': {
    parameters: {};
    post: {
      answer: Reconciliation;
    };
    get: {
      answer: Reconciliation;
    };
  };
  '/api/settlement/stores/{id}/payouts': {
    parameters: {
      id: string;
      cursor?: string;
      limit?: number;
    };
    get: {
      answer: {
        items: Payout[];
        next: string | null;
      };
    };
  };
  '/api/settlement/riders/{id}/payouts': {
    parameters: {
      id: string;
      cursor?: string;
      limit?: number;
    };
    get: {
      answer: {
        items: Payout[];
        next: string | null;
      };
    };
  };
  '/api/settlement/waiting-payouts': {
    parameters: {
      cursor?: string;
      limit?: number;
    };
    get: {
      answer: {
        items: Payout[];
        next: string | null;
      };
    };
  };
  '/api/settlement/reversals': {
    parameters: {
      cursor?: string;
      limit?: number;
    };
    get: {
      answer: {
        items: Reversal[];
        next: string | null;
      };
    };
  };
  '/api/settlement/payouts/{id}/reversal': {
    parameters: {
      id: string;
    };
    post: {
      body: {
        resolution: 'repay' | 'keep';
      };
      answer: Payout;
    };
  };
  '/api/settlement/unknown-transfers': {
    parameters: {
      cursor?: string;
      limit?: number;
    };
    get: {
      answer: {
        items: UnknownTransfer[];
        next: string | null;
      };
    };
  };
  '/api/settlement/unknown-transfers/{id}/resolve': {
    parameters: {
      id: string;
    };
    post: {
      body: {
        resolution: 'book' | 'dismiss';
        /**
         * This or `riderId` is needed to book one that holds several payees
         */
        storeId?: string;
        riderId?: string;
      };
      answer: {
        id: string;
        resolution: 'book' | 'dismiss';
      };
    };
  };
  '/api/settlement/runs/{id}/bank-file.csv': {
    parameters: {
      id: string;
    };
    get: {
      answer: unknown;
    };
  };
  '/api/settlement/payouts/{id}/confirm': {
    parameters: {
      id: string;
    };
    post: {
      body: {
        paid: boolean;
      };
      answer: Payout;
    };
  };
  '/api/settlement/exceptions': {
    parameters: {
      cursor?: string;
      limit?: number;
    };
    get: {
      answer: {
        items: Exception[];
        next: string | null;
      };
    };
  };
  '/api/settlement/exceptions/{id}/refund': {
    parameters: {
      id: string;
    };
    post: {
      answer: {
        id: string;
      };
    };
  };
  '/api/settlement/exceptions/{id}/book': {
    parameters: {
      id: string;
    };
    post: {
      body: {
        account: 'miscellaneous' | 'platform_faults' | 'processor_fees' | 'bank' | 'bad_debts';
        reason: string;
      };
      answer: {
        id: string;
      };
    };
  };
  '/api/settlement/entries': {
    parameters: {};
    post: {
      body: {
        /**
         * A store or rider reads it on their statement
         */
        reason: string;
        /**
         * @minItems 2
         * @maxItems 50
         */
        legs: {
          account:
            | 'bank'
            | 'card_receipts'
            | 'customer_funds'
            | 'disputes'
            | 'stores'
            | 'riders'
            | 'delivery_fees'
            | 'tips'
            | 'commission'
            | 'vat'
            | 'platform_coupons'
            | 'platform_points'
            | 'platform_faults'
            | 'refund_remainders'
            | 'store_credits'
            | 'payouts'
            | 'processor_fees'
            | 'bad_debts'
            | 'miscellaneous'
            | 'suspense';
          /**
           * The store or rider, in `stores` and `riders`
           */
          ownerId?: string;
          /**
           * A debit is positive and a credit negative
           */
          amount: number;
        }[];
      };
      answer: LedgerEntry;
    };
  };
  '/api/settlement/stores/{id}/write-off': {
    parameters: {
      id: string;
    };
    post: {
      body: {
        /**
         * A store or rider reads it on their statement
         */
        reason: string;
      };
      answer: LedgerEntry;
    };
  };
  '/api/settlement/riders/{id}/write-off': {
    parameters: {
      id: string;
    };
    post: {
      body: {
        /**
         * A store or rider reads it on their statement
         */
        reason: string;
      };
      answer: LedgerEntry;
    };
  };
  '/api/settlement/stripe-account': {
    parameters: {};
    get: {
      answer: {
        problem: {
          reason: 'key' | 'country' | 'capability' | 'currency';
          detail: string;
        } | null;
      };
    };
  };
  '/api/settlement/trial-balance': {
    parameters: {
      /**
       * A local date or an instant, included
       */
      from?: string;
      /**
       * A local date, included, or an instant, excluded
       */
      to?: string;
    };
    get: {
      answer: {
        accounts: {
          account:
            | 'processor_balance'
            | 'bank'
            | 'card_receipts'
            | 'customer_funds'
            | 'disputes'
            | 'stores'
            | 'riders'
            | 'delivery_fees'
            | 'tips'
            | 'commission'
            | 'vat'
            | 'platform_coupons'
            | 'platform_points'
            | 'platform_faults'
            | 'refund_remainders'
            | 'store_credits'
            | 'payouts'
            | 'processor_fees'
            | 'bad_debts'
            | 'miscellaneous'
            | 'suspense';
          debits: number;
          credits: number;
          /**
           * A debit is positive and a credit negative
           */
          balance: number;
        }[];
        debits: number;
        credits: number;
      };
    };
  };
  '/api/settlement/journal.csv': {
    parameters: {
      /**
       * A local date or an instant, included
       */
      from?: string;
      /**
       * A local date, included, or an instant, excluded
       */
      to?: string;
    };
    get: {
      answer: unknown;
    };
  };
  '/api/settlement/credits': {
    parameters: {
      cursor?: string;
      limit?: number;
    };
    post: {
      body: {
        storeId: string;
        consumerId: string;
        amount: number;
        /**
         * The store reads it on its statement
         */
        reason: string;
      };
      answer: Credit;
    };
    get: {
      answer: {
        items: Credit[];
        next: string | null;
      };
    };
  };
}
export interface Problem {
  type: string;
  title: string;
  status: number;
  /**
   * The cause, for programs
   */
  code: string;
  /**
   * The cause, for people
   */
  detail: string;
  errors?: {
    /**
     * In a file, as a spreadsheet numbers it
     */
    row?: number;
    field: string;
    message: string;
  }[];
}
export interface OrderRow {
  orderId: string;
  storeId: string;
  /**
   * Null for an order of version 0.1, until it has been filled in
   */
  consumerId: string | null;
  storeName: string | null;
  storeOpen: boolean | null;
  placedAt: string;
  total: number;
  state: 'APPROVAL_PENDING' | 'APPROVED' | 'REJECTED' | 'REVISION_PENDING' | 'CANCEL_PENDING' | 'CANCELED';
  reason: string | null;
  payment: ('PENDING' | 'AUTHORIZED' | 'DECLINED' | 'CAPTURED' | 'VOIDED' | 'REFUND_PENDING' | 'REFUNDED') | null;
  /**
   * Null until the store is offered the order
   */
  cooking:
    | (
        | 'CREATE_PENDING'
        | 'AWAITING_ACCEPTANCE'
        | 'REVISION_PENDING'
        | 'ACCEPTED'
        | 'COOKING'
        | 'READY'
        | 'REJECTED'
        | 'CANCELED'
        | 'WASTED'
      )
    | null;
  delivery: ('WAITING' | 'ASSIGNED' | 'PICKED_UP' | 'DELIVERED' | 'FAILED' | 'CANCELED') | null;
  settlement: 'OPEN' | 'HOLD' | 'READY' | 'COMPLETED' | 'CANCELED';
  /**
   * The first of `holds`
   */
  holdReason: ('operator' | 'awaiting_fault' | 'disputed' | 'capture_failed' | 'refund_pending' | 'no_terms') | null;
  holds: ('operator' | 'awaiting_fault' | 'disputed' | 'capture_failed' | 'refund_pending' | 'no_terms')[];
  heldAmount: number;
  refundRequested: boolean;
}
export interface OrderFilterChoices {
  state: ('APPROVAL_PENDING' | 'APPROVED' | 'REJECTED' | 'REVISION_PENDING' | 'CANCEL_PENDING' | 'CANCELED')[];
  payment: ('PENDING' | 'AUTHORIZED' | 'DECLINED' | 'CAPTURED' | 'VOIDED' | 'REFUND_PENDING' | 'REFUNDED')[];
  cooking: (
    | 'CREATE_PENDING'
    | 'AWAITING_ACCEPTANCE'
    | 'REVISION_PENDING'
    | 'ACCEPTED'
    | 'COOKING'
    | 'READY'
    | 'REJECTED'
    | 'CANCELED'
    | 'WASTED'
  )[];
  delivery: ('WAITING' | 'ASSIGNED' | 'PICKED_UP' | 'DELIVERED' | 'FAILED' | 'CANCELED')[];
  settlement: ('OPEN' | 'HOLD' | 'READY' | 'COMPLETED' | 'CANCELED')[];
  holdReason: ('operator' | 'awaiting_fault' | 'disputed' | 'capture_failed' | 'refund_pending' | 'no_terms')[];
}
export interface TopStore {
  storeId: string;
  storeName: string | null;
  /**
   * Transferred in the month, less reversals
   */
  payout: number;
  /**
   * Placed in the month, and neither rejected nor still being placed
   */
  orders: number;
  canceled: number;
  /**
   * From 0 to 1. Null with no orders.
   */
  cancellationRate: number | null;
}
export interface Pipeline {
  /**
   * The service's clock, in epoch milliseconds
   */
  now: number;
  /**
   * It has had every event that was committed before this
   */
  receivedUpTo: number;
  /**
   * Keys with a message that is still being retried
   */
  waiting: string[];
  /**
   * At most 1,000 of each
   */
  overdue: {
    kind: string;
    key: string;
    what: string;
  }[];
}
export interface DeadLetter {
  id: string;
  topic: string;
  key: string;
  type: string | null;
  /**
   * `failed`, `unreadable`, or `too_old` for one that may have been applied already
   */
  fault: string | null;
  error: string | null;
  attempts: number;
  /**
   * Later messages of the same topic and key that wait for this one
   */
  waitingBehind: number;
  parkedAt: string;
}
export interface DeadLetterOutcome {
  /**
   * `ignored` if the service no longer handles its type
   */
  outcome: 'dead' | 'applied' | 'ignored' | 'discarded';
  /**
   * Who discarded it
   */
  operator: string | null;
  /**
   * When it stopped being a dead letter
   */
  at: string | null;
}
export interface OutsideCall {
  id: string;
  name: string;
  key: string;
  idempotencyKey: string;
  attempts: number;
  /**
   * 1, plus one for each release
   */
  round: number;
  /**
   * It only looks for its result, until an operator releases it
   */
  held: boolean;
  /**
   * Why it is held
   */
  reason: string | null;
  /**
   * Why its latest attempt failed, or why none is made
   */
  error: string | null;
  requestedAt: string;
}
export interface RunningSaga {
  id: string;
  name: string;
  key: string;
  phase: string;
  step: string;
  startedAt: string;
}
export interface OperatorAction {
  operator: string;
  method: string;
  path: string;
  /**
   * The path as declared, with `:id` and the like. Null if 0.1.0 recorded it.
   */
  route: string | null;
  /**
   * The route's. Null if 0.1.0 recorded it.
   */
  summary: string | null;
  /**
   * The body's switches, choices and whole numbers, and what the handler added, such as `amount`
   */
  details: {
    [k: string]: string | number | boolean | null;
  } | null;
  correlationId: string;
  at: string;
}
export interface Vitals {
  /**
   * Compare only totals of the same instance
   */
  instance: string;
  messages: number;
  /**
   * The sum of those messages' lag
   */
  lagSeconds: number;
  duplicates: number;
  compensations: number;
}
export interface Consumer {
  id: string;
  name: string;
  email: string | null;
  canOrder: boolean;
  points: number;
}
export interface RiderRow {
  id: string;
  standing: 'active' | 'suspended';
  available: boolean;
  /**
   * The delivery that the rider has now
   */
  orderId: string | null;
}
export interface Assignment {
  orderId: string;
  riderId: string;
  assignedBy: 'dispatch' | 'operator';
  assignedAt: string;
  endedAt: string | null;
  outcome:
    | (
        | 'delivered'
        | 'failed'
        | 'canceled'
        | 'declined'
        | 'went_offline'
        | 'timed_out'
        | 'store_late'
        | 'store_delayed'
        | 'reassigned'
      )
    | null;
  /**
   * Whether it ended after pickup
   */
  hadFood: boolean | null;
}
export interface Rider {
  id: string;
  standing: 'active' | 'suspended';
  available: boolean;
  /**
   * The delivery that the rider has now
   */
  orderId: string | null;
  /**
   * The last 5 that have ended, newest first
   */
  recentJobs: Assignment[];
}
export interface Delivery {
  orderId: string;
  state: 'WAITING' | 'ASSIGNED' | 'PICKED_UP' | 'DELIVERED' | 'FAILED' | 'CANCELED';
  riderId: string | null;
  foodReady: boolean;
  /**
   * When the store expects the food or, once `foodReady`, when it was ready
   */
  readyAt: string;
  /**
   * From when it needs a rider
   */
  dueAt: string;
  /**
   * It gets no rider from dispatch until its food is ready
   */
  storeLate: boolean;
  /**
   * The rider's reason, once it has FAILED
   */
  failure: string | null;
}
export interface Store {
  id: string;
  name: string;
  address: string;
  /**
   * For a store without zones
   */
  deliveryFee: number;
  /**
   * Turn it off to take no orders, whatever the hours
   */
  open: boolean;
  /**
   * In the installation's time zone. None means always.
   *
   * @maxItems 70
   */
  hours: {
    day: 'mon' | 'tue' | 'wed' | 'thu' | 'fri' | 'sat' | 'sun';
    from: string;
    /**
     * On the next day, unless it is later than `from`
     */
    to: string;
  }[];
  /**
   * @maxItems 400
   */
  closedDates: string[];
  /**
   * The least that the food may come to, before any discount
   */
  minimumOrder: number;
  /**
   * By postcode prefix, where the longest decides. None means anywhere.
   *
   * @maxItems 50
   */
  zones: {
    /**
     * @minItems 1
     * @maxItems 2000
     */
    postcodes: string[];
    deliveryFee: number;
  }[];
  /**
   * Whether customers may collect their orders
   */
  pickup: boolean;
  phone: string | null;
  /**
   * Shown only to owners, and never in a list
   */
  email?: string | null;
  standing: 'pending' | 'active' | 'suspended';
  /**
   * It is active, switched on, within its hours, and not closed for the day
   */
  openNow: boolean;
  /**
   * Why Tiffin turned `open` off, until it is on again
   */
  closedReason: 'missed_tickets' | null;
}
export interface Membership {
  storeId: string;
  name: string;
  standing: 'pending' | 'active' | 'suspended';
  role: 'owner' | 'staff';
}
export interface Member {
  subject: string;
  role: 'owner' | 'staff';
}
export interface NewApiKey {
  id: string;
  name: string;
  /**
   * The secret's last characters
   */
  lastFour: string;
  createdBy: string;
  createdAt: string;
  /**
   * Only its digest is kept, so a repeat of the request gets null
   */
  secret: string | null;
}
export interface ApiKey {
  id: string;
  name: string;
  /**
   * The secret's last characters
   */
  lastFour: string;
  createdBy: string;
  createdAt: string;
}
export interface Dish {
  id: string;
  name: string;
  price: number;
  /**
   * The rate of the tax that the price includes
   */
  taxBp?: number;
  soldOut?: boolean;
  /**
   * @maxItems 20
   */
  optionGroups?: string[];
  category?: string;
  description?: string;
  imageUrl?: string;
  /**
   * An empty list declares that there are none. Null, or no list, declares nothing.
   */
  allergens?: string[] | null;
  /**
   * It is sold out, or too many options of a group that it requires are
   */
  offSale?: true;
}
export interface OptionGroup {
  id: string;
  name: string;
  min: number;
  max: number;
  /**
   * @minItems 1
   * @maxItems 200
   */
  options: {
    id: string;
    name: string;
    price: number;
    soldOut?: boolean;
    /**
     * An empty list declares that there are none. Null, or no list, declares nothing.
     */
    allergens?: string[] | null;
  }[];
}
export interface Menu {
  items: Dish[];
  optionGroups?: OptionGroup[];
}
export interface Ticket {
  orderId: string;
  storeId: string;
  state:
    | 'CREATE_PENDING'
    | 'AWAITING_ACCEPTANCE'
    | 'REVISION_PENDING'
    | 'ACCEPTED'
    | 'COOKING'
    | 'READY'
    | 'REJECTED'
    | 'CANCELED'
    | 'WASTED';
  /**
   * What to make
   */
  lines: {
    lineId: string;
    itemId: string;
    name: string;
    /**
     * Of one unit, with its options
     */
    price: number;
    options?: {
      id: string;
      name: string;
      price: number;
    }[];
    /**
     * The rate of the tax that the price includes
     */
    taxBp?: number;
    quantity: number;
    note?: string;
    /**
     * `price` times `quantity`
     */
    total: number;
  }[];
  /**
   * What the store has taken off
   */
  removedLines: {
    lineId: string;
    itemId: string;
    name: string;
    /**
     * Of one unit, with its options
     */
    price: number;
    options?: {
      id: string;
      name: string;
      price: number;
    }[];
    /**
     * The rate of the tax that the price includes
     */
    taxBp?: number;
    quantity: number;
    note?: string;
    /**
     * `price` times `quantity`
     */
    total: number;
  }[];
  note: string | null;
  acceptBy: string | null;
  readyAt: string | null;
  fulfilment: 'delivery' | 'pickup';
  /**
   * When the customer, or the rider, took it
   */
  handedOverAt: string | null;
  notCollectedAt: string | null;
  cancelCause: ('store_rejected' | 'accept_timeout' | 'order_canceled') | null;
  /**
   * It is cancelled, and nobody at the store has acknowledged that
   */
  unacknowledged: boolean;
}
export interface NewWebhook {
  id: string;
  url: string;
  createdBy: string;
  createdAt: string;
  /**
   * Verifies the signatures. It is not shown again.
   */
  secret: string;
}
export interface Webhook {
  id: string;
  url: string;
  createdBy: string;
  createdAt: string;
}
export interface WebhookDelivery {
  /**
   * The `webhook-id` of each attempt
   */
  id: string;
  /**
   * Such as `ticket.offered`
   */
  type: string;
  orderId: string;
  /**
   * It is pending for as long as it is retried
   */
  state: 'pending' | 'delivered' | 'failed';
  attempts: number;
  /**
   * Of the latest attempt, if the receiver answered
   */
  responseStatus: number | null;
  /**
   * Why the latest attempt failed
   */
  error: string | null;
  createdAt: string;
  lastAttemptAt: string | null;
  nextAttemptAt: string | null;
}
export interface Tax {
  taxBp: number;
  /**
   * What the food at this rate costs, after its part of the discount
   */
  amount: number;
  /**
   * The tax that is included in that amount
   */
  tax: number;
}
export interface BasketProblem {
  code:
    | 'store_closed'
    | 'unknown_item'
    | 'invalid_options'
    | 'sold_out'
    | 'outside_delivery_area'
    | 'pickup_unavailable'
    | 'below_minimum_order'
    | 'unknown_coupon'
    | 'coupon_expired'
    | 'coupon_suspended'
    | 'coupon_spent'
    | 'coupon_minimum'
    | 'below_minimum_charge';
  detail: string;
  /**
   * The field of the request that it is about, such as `couponCode` or `lines.2`
   */
  field: string;
  /**
   * The amount that is not reached
   */
  minimum?: number;
}
export interface Quote {
  lines: {
    lineId: string;
    itemId: string;
    name: string;
    /**
     * Of one unit, with its options
     */
    price: number;
    options?: {
      id: string;
      name: string;
      price: number;
    }[];
    /**
     * The rate of the tax that the price includes
     */
    taxBp?: number;
    quantity: number;
    note?: string;
    /**
     * `price` times `quantity`
     */
    total: number;
  }[];
  subtotal: number;
  deliveryFee: number;
  discount: number;
  points: number;
  tip: number;
  total: number;
  /**
   * For each rate that the lines have. Tax is included in prices, so it adds nothing to the total.
   */
  taxes: Tax[];
  problems: BasketProblem[];
}
export interface Refund {
  id: string;
  amount: number;
  state: 'REQUESTED' | 'DENIED' | 'APPROVED' | 'SUCCEEDED' | 'FAILED';
  fault: ('store' | 'platform') | null;
  /**
   * The part of the amount that goes to the card
   */
  card?: number;
  /**
   * The part of the amount that comes back as points
   */
  points?: number;
  /**
   * How much of the store's base it reverses, if the fault is the store's
   */
  share?: number;
  /**
   * It was found at the card processor. Settlement records its fault.
   */
  adopted?: true;
  /**
   * It is a lost dispute, and so adopted. It fails if that is won after all.
   */
  dispute?: true;
  /**
   * It is for items that the store took off the order
   */
  removal?: true;
  /**
   * The units that the request named
   */
  lines?: {
    lineId: string;
    quantity: number;
  }[];
  reason: string | null;
}
export interface Order {
  id: string;
  version: number;
  state: 'APPROVAL_PENDING' | 'APPROVED' | 'REJECTED' | 'REVISION_PENDING' | 'CANCEL_PENDING' | 'CANCELED';
  /**
   * What to tell the customer
   */
  stage:
    | 'placing'
    | 'sent_to_store'
    | 'accepted'
    | 'cooking'
    | 'ready'
    | 'on_the_way'
    | 'delivered'
    | 'undelivered'
    | 'rejected'
    | 'canceling'
    | 'canceled';
  /**
   * Why it was rejected or cancelled, or why the last revision or cancel was refused
   */
  reasonCode: string | null;
  /**
   * Once it is cancelled, what the caller who cancelled it wrote
   */
  reasonText: string | null;
  /**
   * `reasonText` if there is one, and otherwise `reasonCode`
   */
  reason: string | null;
  storeId: string;
  consumerId: string;
  fulfilment: 'delivery' | 'pickup';
  /**
   * As ordered and charged
   */
  lines: {
    lineId: string;
    itemId: string;
    name: string;
    /**
     * Of one unit, with its options
     */
    price: number;
    options?: {
      id: string;
      name: string;
      price: number;
    }[];
    /**
     * The rate of the tax that the price includes
     */
    taxBp?: number;
    quantity: number;
    note?: string;
    /**
     * `price` times `quantity`
     */
    total: number;
  }[];
  /**
   * What the store has taken off since, and refunds
   */
  removedLines: {
    lineId: string;
    itemId: string;
    name: string;
    /**
     * Of one unit, with its options
     */
    price: number;
    options?: {
      id: string;
      name: string;
      price: number;
    }[];
    /**
     * The rate of the tax that the price includes
     */
    taxBp?: number;
    quantity: number;
    note?: string;
    /**
     * `price` times `quantity`
     */
    total: number;
  }[];
  subtotal: number;
  deliveryFee: number;
  discount: number;
  points: number;
  tip: number;
  total: number;
  /**
   * For each rate that the lines have. Tax is included in prices, so it adds nothing to the total.
   */
  taxes: Tax[];
  /**
   * Its use is given back if the order is rejected or cancelled
   */
  couponCode: string | null;
  /**
   * `points`, less what has come back
   */
  pointsSpent: number;
  /**
   * At delivery, less what refunds have taken back
   */
  pointsEarned: number;
  pointsTakenBack: number;
  /**
   * To the card and as points
   */
  refunded: number;
  /**
   * The most that a new request can ask for
   */
  refundable: number;
  refunds: Refund[];
  /**
   * Its charge has an open dispute, so no refund can be asked for or granted
   */
  disputed: boolean;
  address: string | null;
  postcode: string | null;
  phone: string | null;
  note: string | null;
  riderNote: string | null;
  placedAt: string;
  /**
   * When the store expects the food to be ready. Null until it accepts.
   */
  expectedAt: string | null;
  /**
   * It is `TIFFIN_LATE_AFTER` past that. Its customer can cancel until pickup.
   */
  late: boolean;
  undelivered: {
    at: string;
    /**
     * The rider's code, or `not_collected`
     */
    reason: string;
    resolution?: {
      fault: 'customer' | 'store' | 'platform';
      at: string;
      /**
       * In place of the usual pay, if the operator gave less
       */
      riderPay?: number;
    };
  } | null;
  sagaStyle: 'orchestration' | 'choreography';
  /**
   * Set while the card's issuer waits for 3-D Secure. Finish it with Stripe.js.
   */
  cardAction?: {
    paymentIntentId: string;
    clientSecret: string;
    /**
     * From then on, the attempt is given up
     */
    expiresAt?: string;
  } | null;
}
export interface Saga {
  id: string;
  name: string;
  phase: string;
  startedAt: string;
  endedAt: string | null;
  history: {
    step: string;
    action: 'run' | 'undo' | 'abort';
    sentAt: string;
    answeredAt?: string;
    refusal?: string;
  }[];
}
export interface QueuedOrder {
  why: 'late' | 'uncollected' | 'undelivered';
  id: string;
  version: number;
  state: 'APPROVAL_PENDING' | 'APPROVED' | 'REJECTED' | 'REVISION_PENDING' | 'CANCEL_PENDING' | 'CANCELED';
  /**
   * What to tell the customer
   */
  stage:
    | 'placing'
    | 'sent_to_store'
    | 'accepted'
    | 'cooking'
    | 'ready'
    | 'on_the_way'
    | 'delivered'
    | 'undelivered'
    | 'rejected'
    | 'canceling'
    | 'canceled';
  /**
   * Why it was rejected or cancelled, or why the last revision or cancel was refused
   */
  reasonCode: string | null;
  /**
   * Once it is cancelled, what the caller who cancelled it wrote
   */
  reasonText: string | null;
  /**
   * `reasonText` if there is one, and otherwise `reasonCode`
   */
  reason: string | null;
  storeId: string;
  consumerId: string;
  fulfilment: 'delivery' | 'pickup';
  /**
   * As ordered and charged
   */
  lines: {
    lineId: string;
    itemId: string;
    name: string;
    /**
     * Of one unit, with its options
     */
    price: number;
    options?: {
      id: string;
      name: string;
      price: number;
    }[];
    /**
     * The rate of the tax that the price includes
     */
    taxBp?: number;
    quantity: number;
    note?: string;
    /**
     * `price` times `quantity`
     */
    total: number;
  }[];
  /**
   * What the store has taken off since, and refunds
   */
  removedLines: {
    lineId: string;
    itemId: string;
    name: string;
    /**
     * Of one unit, with its options
     */
    price: number;
    options?: {
      id: string;
      name: string;
      price: number;
    }[];
    /**
     * The rate of the tax that the price includes
     */
    taxBp?: number;
    quantity: number;
    note?: string;
    /**
     * `price` times `quantity`
     */
    total: number;
  }[];
  subtotal: number;
  deliveryFee: number;
  discount: number;
  points: number;
  tip: number;
  total: number;
  /**
   * For each rate that the lines have. Tax is included in prices, so it adds nothing to the total.
   */
  taxes: Tax[];
  /**
   * Its use is given back if the order is rejected or cancelled
   */
  couponCode: string | null;
  /**
   * `points`, less what has come back
   */
  pointsSpent: number;
  /**
   * At delivery, less what refunds have taken back
   */
  pointsEarned: number;
  pointsTakenBack: number;
  /**
   * To the card and as points
   */
  refunded: number;
  /**
   * The most that a new request can ask for
   */
  refundable: number;
  refunds: Refund[];
  /**
   * Its charge has an open dispute, so no refund can be asked for or granted
   */
  disputed: boolean;
  address: string | null;
  postcode: string | null;
  phone: string | null;
  note: string | null;
  riderNote: string | null;
  placedAt: string;
  /**
   * When the store expects the food to be ready. Null until it accepts.
   */
  expectedAt: string | null;
  /**
   * It is `TIFFIN_LATE_AFTER` past that. Its customer can cancel until pickup.
   */
  late: boolean;
  undelivered: {
    at: string;
    /**
     * The rider's code, or `not_collected`
     */
    reason: string;
    resolution?: {
      fault: 'customer' | 'store' | 'platform';
      at: string;
      /**
       * In place of the usual pay, if the operator gave less
       */
      riderPay?: number;
    };
  } | null;
  sagaStyle: 'orchestration' | 'choreography';
  /**
   * Set while the card's issuer waits for 3-D Secure. Finish it with Stripe.js.
   */
  cardAction?: {
    paymentIntentId: string;
    clientSecret: string;
    /**
     * From then on, the attempt is given up
     */
    expiresAt?: string;
  } | null;
}
export interface Stock {
  /**
   * What can still be ordered. Null means unlimited.
   */
  available: number | null;
  /**
   * Held by orders that are not yet approved
   */
  reserved: number;
}
export interface Coupon {
  amount: number;
  /**
   * In all, those already made included
   */
  uses: number;
  /**
   * The store's share of the discount. The platform funds the rest.
   */
  storeShareBp: number;
  /**
   * Null is unlimited. A new coupon has 1.
   */
  usesPerConsumer: number | null;
  /**
   * The least that the food may come to
   */
  minimumSubtotal: number;
  expiresAt: string | null;
  /**
   * As it was first written. Letter case and Unicode form make no difference.
   */
  code: string;
  standing: 'active' | 'suspended';
  /**
   * Orders that have it, and were neither rejected nor cancelled
   */
  used: number;
  usesLeft: number;
}
export interface Dispute {
  /**
   * Stripe's ID
   */
  id: string;
  orderId: string;
  /**
   * An `inquiry` takes no money, and holds nothing up
   */
  stage: 'inquiry' | 'open' | 'closed';
  amount: number;
  /**
   * What it has taken from the balance, without fees. Once it is closed, that is the loss.
   */
  withdrawn: number;
  /**
   * Stripe's, such as `needs_response`, `under_review`, `won` or `lost`
   */
  status: string;
  /**
   * Stripe's, such as `fraudulent` or `product_not_received`
   */
  reason: string;
  /**
   * The last moment for evidence. Null unless the bank waits for some.
   */
  dueBy: string | null;
}
export interface Payment {
  orderId: string;
  state: 'PENDING' | 'AUTHORIZED' | 'DECLINED' | 'CAPTURED' | 'VOIDED' | 'REFUND_PENDING' | 'REFUNDED';
  authorized: number;
  captured: number;
  /**
   * Lost disputes count
   */
  refunded: number;
  disputes: Dispute[];
  /**
   * If not, a revision needs its own `paymentMethod`
   */
  cardSaved: boolean;
}
export interface StoreAccount {
  commissionBp: number;
  /**
   * Null while it is left to the store's onboarding
   */
  payoutAccount: string | null;
  payoutMethod: 'stripe' | 'bank';
  minRiderPay: number;
  businessNumber: string | null;
  since: string;
  id: string;
  /**
   * Owed to the store, held orders included. Below zero, it comes off later payouts.
   */
  balance: number;
  /**
   * Why runs pass this store over
   */
  holdReason: ('unknown_transfer' | 'reversed_transfer' | 'no_account') | null;
}
export interface RiderAccount {
  id: string;
  /**
   * Null until an operator or the rider's onboarding sets it
   */
  payoutAccount: string | null;
  payoutMethod: ('stripe' | 'bank') | null;
  /**
   * Owed to the rider, orders under way or held included
   */
  balance: number;
  /**
   * Why runs pass this rider over
   */
  holdReason: ('unknown_transfer' | 'reversed_transfer' | 'no_terms' | 'no_account') | null;
}
export interface OnboardingLink {
  /**
   * Stripe's page. It opens once, so send the browser there and keep no copy.
   */
  url: string;
  expiresAt: string;
}
export interface Onboarding {
  /**
   * `ready`: Stripe says that the account can receive transfers
   */
  state: 'not_started' | 'incomplete' | 'in_review' | 'ready' | 'rejected' | 'unknown_account' | 'by_bank';
  /**
   * At Stripe: the payout account, or without one the account being set up
   */
  account: string | null;
  /**
   * A store's own account becomes that once it is ready and the store has terms
   */
  isPayoutAccount: boolean;
}
export interface StatementLine {
  id: number;
  bookedAt: string;
  storeId: string | null;
  riderId: string | null;
  kind:
    | 'sale'
    | 'refund'
    | 'refund_failed'
    | 'adjustment'
    | 'rider_fee'
    | 'rider_tip'
    | 'rider_pay'
    | 'transfer_reversed'
    | 'transfer_booked'
    | 'transfer_kept'
    | 'credit'
    | 'manual'
    | 'write_off'
    | 'carried_forward'
    | 'brought_forward';
  orderId: string | null;
  /**
   * The refund, transfer, credit, payout or manual entry that caused the line
   */
  reference: string | null;
  /**
   * For a credit, a manual entry or a write-off, the operator's words
   */
  reason: string | null;
  /**
   * What a run compares with its cut-off: for an order's lines, its delivery
   */
  earnedAt: string;
  subtotal: number;
  storeDiscount: number;
  base: number;
  commission: number;
  vat: number;
  net: number;
  /**
   * What the store adds to the delivery fee, to reach its rider's minimum pay
   */
  riderTopUp: number;
}
export interface Invoice {
  /**
   * Counts from 1 over all stores, without gaps
   */
  number: number;
  /**
   * A credit note has a total below zero
   */
  kind: 'invoice' | 'credit_note';
  storeId: string;
  /**
   * Such as 2027-01, in `timeZone`
   */
  month: string;
  timeZone: string;
  issuedAt: string;
  /**
   * The platform's name, address and tax number, as lines
   */
  issuer: string[];
  /**
   * The store's, when the invoice was issued
   */
  businessNumber: string | null;
  currency: string;
  commission: number;
  vat: number;
  total: number;
  /**
   * The part of `commission` from lines that missed their own month's invoice
   */
  lateCommission: number;
  /**
   * The same part of `vat`
   */
  lateVat: number;
}
export interface Settlement {
  orderId: string;
  storeId: string;
  state: 'OPEN' | 'HOLD' | 'READY' | 'COMPLETED' | 'CANCELED';
  /**
   * The first of `holds`, or for an operator's hold the reason given
   */
  holdReason: string | null;
  holds: ('operator' | 'awaiting_fault' | 'disputed' | 'capture_failed' | 'refund_pending' | 'no_terms')[];
  /**
   * The order's own, or else that of its last adopted refund
   */
  fault: ('customer' | 'store' | 'platform') | null;
  /**
   * The order's total less what was captured, while that awaits its fault. Otherwise 0.
   */
  shortfall: number;
  subtotal: number;
  storeDiscount: number;
  commissionBp: number | null;
  /**
   * Null while the store has no terms, and 0 once CANCELED
   */
  commission: number | null;
  /**
   * Null while the store has no terms, and 0 once CANCELED
   */
  vat: number | null;
  /**
   * What the store adds to the delivery fee, to reach its rider's minimum pay. 0 until pickup.
   */
  riderTopUp: number;
  /**
   * Null while the store has no terms, and 0 once CANCELED
   */
  net: number | null;
  /**
   * Null while the store has no terms, and 0 once CANCELED
   */
  netAfterRefunds: number | null;
  /**
   * For the rider who delivers it or was last to carry it, without the tip. 0 until pickup.
   */
  riderPay: number;
}
export interface HeldOrder {
  orderId: string;
  holds: ('operator' | 'awaiting_fault' | 'disputed' | 'capture_failed' | 'refund_pending' | 'no_terms')[];
  /**
   * For an operator's hold, the reason given
   */
  reason: string | null;
  /**
   * Its net, or without terms the amount before commission. 0 if it has been paid.
   */
  heldAmount: number;
}
export interface Payout {
  id: string;
  /**
   * Null for a transfer that an operator booked
   */
  runId: string | null;
  storeId: string | null;
  riderId: string | null;
  method: 'stripe' | 'bank';
  destination: string;
  amount: number;
  reversed: number;
  /**
   * The part of `reversed` that an operator has said to pay again
   */
  repaid: number;
  /**
   * The part that the platform keeps. What is neither repaid nor kept holds the payee.
   */
  kept: number;
  /**
   * The last decision on a reversal
   */
  resolution: ('repay' | 'keep') | null;
  state: 'PENDING' | 'PAID' | 'FAILED' | 'REVERSED';
  /**
   * Why it is PENDING: the platform's balance at Stripe is too low, or an operator has yet to confirm it
   */
  waitingReason: ('insufficient_funds' | 'bank_confirmation') | null;
  transferId: string | null;
  /**
   * A code: Stripe's, if it refused the transfer
   */
  failure: string | null;
  /**
   * Stripe's own words. Only operators see them.
   */
  failureMessage: string | null;
  /**
   * The request's ID in Stripe's logs. Only operators see it.
   */
  failureRequestId: string | null;
  createdAt: string;
}
export interface SkippedPayee {
  storeId: string | null;
  riderId: string | null;
  reason: 'unknown_transfer' | 'reversed_transfer' | 'pending_credit' | 'no_terms' | 'no_account';
  amount: number;
}
export interface Run {
  id: string;
  state: 'RUNNING' | 'DONE';
  /**
   * Reconciling needs Stripe and the order service, claiming the latter, and transferring Stripe
   */
  stage: 'reconciling' | 'claiming' | 'transferring' | 'done';
  /**
   * The local date of a nightly run, and null for a manual one
   */
  night: string | null;
  cutoff: string;
  /**
   * What its payouts have transferred, less what was reversed
   */
  paid: number;
  /**
   * The sum of its payouts that failed
   */
  failedAmount: number;
  /**
   * The sum of its payouts that wait for funds at Stripe
   */
  unfundedAmount: number;
  /**
   * The sum of its payouts by bank that wait for their confirmation
   */
  unconfirmedAmount: number;
  /**
   * What it would have paid to the payees that it passed over
   */
  skippedAmount: number;
  /**
   * Unpaid orders from before the cut-off that were on hold. Null until it has made its payouts.
   */
  heldOrders: number | null;
  heldAmount: number | null;
  /**
   * Payable orders left for the next run, since an event of theirs is not applied yet
   */
  deferredOrders: number;
  startedAt: string;
  endedAt: string | null;
  payouts: Payout[];
  skippedPayees: SkippedPayee[];
}
export interface RunSummary {
  id: string;
  state: 'RUNNING' | 'DONE';
  /**
   * Reconciling needs Stripe and the order service, claiming the latter, and transferring Stripe
   */
  stage: 'reconciling' | 'claiming' | 'transferring' | 'done';
  /**
   * The local date of a nightly run, and null for a manual one
   */
  night: string | null;
  cutoff: string;
  /**
   * What its payouts have transferred, less what was reversed
   */
  paid: number;
  /**
   * The sum of its payouts that failed
   */
  failedAmount: number;
  /**
   * The sum of its payouts that wait for funds at Stripe
   */
  unfundedAmount: number;
  /**
   * The sum of its payouts by bank that wait for their confirmation
   */
  unconfirmedAmount: number;
  /**
   * What it would have paid to the payees that it passed over
   */
  skippedAmount: number;
  /**
   * Unpaid orders from before the cut-off that were on hold. Null until it has made its payouts.
   */
  heldOrders: number | null;
  heldAmount: number | null;
  /**
   * Payable orders left for the next run, since an event of theirs is not applied yet
   */
  deferredOrders: number;
  startedAt: string;
  endedAt: string | null;
}
export interface Reconciliation {
  /**
   * One that an operator asked for has yet to end
   */
  running: boolean;
  /**
   * All that Stripe did before this is in the books
   */
  upTo: string | null;
}
export interface Reversal {
  id: string;
  /**
   * Null for a transfer that an operator booked
   */
  runId: string | null;
  storeId: string | null;
  riderId: string | null;
  method: 'stripe' | 'bank';
  destination: string;
  amount: number;
  reversed: number;
  /**
   * The part of `reversed` that an operator has said to pay again
   */
  repaid: number;
  /**
   * The part that the platform keeps. What is neither repaid nor kept holds the payee.
   */
  kept: number;
  /**
   * The last decision on a reversal
   */
  resolution: ('repay' | 'keep') | null;
  state: 'PENDING' | 'PAID' | 'FAILED' | 'REVERSED';
  /**
   * Why it is PENDING: the platform's balance at Stripe is too low, or an operator has yet to confirm it
   */
  waitingReason: ('insufficient_funds' | 'bank_confirmation') | null;
  transferId: string | null;
  /**
   * A code: Stripe's, if it refused the transfer
   */
  failure: string | null;
  /**
   * Stripe's own words. Only operators see them.
   */
  failureMessage: string | null;
  /**
   * The request's ID in Stripe's logs. Only operators see it.
   */
  failureRequestId: string | null;
  createdAt: string;
  /**
   * The part of `reversed` that waits for the decision
   */
  undecided: number;
}
export interface UnknownTransfer {
  id: string;
  /**
   * The stores that it holds: several, if they share the account
   */
  storeIds: string[];
  /**
   * The riders that it holds
   */
  riderIds: string[];
  destination: string;
  amount: number;
  reversed: number;
  createdAt: string;
  resolution: ('book' | 'dismiss') | null;
}
export interface Exception {
  /**
   * The ID of the order, or of the object at Stripe
   */
  id: string;
  kind: 'unknown_order' | 'order_differs' | 'unknown_transfer' | 'unexplained';
  orderId: string | null;
  /**
   * What the processor has, and nothing in the books accounts for. Negative if money left.
   */
  amount: number;
  since: string;
  refundRequested: boolean;
  /**
   * It is also among the unknown transfers, where it must be booked or dismissed first
   */
  holdsPayee: boolean;
  transactions: {
    id: string;
    /**
     * Stripe's reporting category
     */
    category: string;
    description: string | null;
    amount: number;
    fee: number;
    createdAt: string;
  }[];
}
export interface LedgerEntry {
  id: number;
  kind:
    | 'sale'
    | 'refund'
    | 'refund_failed'
    | 'adjustment'
    | 'rider_fee'
    | 'rider_tip'
    | 'rider_pay'
    | 'transfer_reversed'
    | 'transfer_booked'
    | 'transfer_kept'
    | 'credit'
    | 'manual'
    | 'write_off'
    | 'capture'
    | 'card_refund'
    | 'dispute'
    | 'late_capture'
    | 'payout'
    | 'payout_failed'
    | 'payout_confirmed'
    | 'processor_transaction'
    | 'exception';
  orderId: string | null;
  payoutId: string | null;
  creditId: string | null;
  /**
   * The processor's balance transaction
   */
  transactionId: string | null;
  /**
   * For an entry made by hand, the operator's words
   */
  reason: string | null;
  bookedAt: string;
  legs: {
    account:
      | 'processor_balance'
      | 'bank'
      | 'card_receipts'
      | 'customer_funds'
      | 'disputes'
      | 'stores'
      | 'riders'
      | 'delivery_fees'
      | 'tips'
      | 'commission'
      | 'vat'
      | 'platform_coupons'
      | 'platform_points'
      | 'platform_faults'
      | 'refund_remainders'
      | 'store_credits'
      | 'payouts'
      | 'processor_fees'
      | 'bad_debts'
      | 'miscellaneous'
      | 'suspense';
    ownerId: string | null;
    /**
     * A debit is positive and a credit negative
     */
    amount: number;
  }[];
}
export interface Credit {
  id: string;
  state: 'PENDING' | 'DONE' | 'REFUSED';
  mechanism: 'saga' | 'two-phase';
  storeId: string;
  consumerId: string;
  amount: number;
  /**
   * The store reads it on its statement
   */
  reason: string;
  /**
   * insufficient_balance, unknown_consumer, timeout or two_phase_unavailable
   */
  refusal: string | null;
  createdAt: string;
}
