// What both the customer and the store read of the kitchen.

export interface Store {
  id: string;
  name: string;
  address: string;
  deliveryFee: number;
  open: boolean;
}

export interface MenuItem {
  id: string;
  name: string;
  price: number;
}

export interface Menu {
  items: MenuItem[];
}

export interface Line {
  itemId: string;
  name: string;
  price: number;
  quantity: number;
}
