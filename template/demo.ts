interface Stack {
  url: string;
  tokenOf(this: void, role: string, id: string): Promise<string>;
}

/** Runs at each `npm start`, once every service is ready. It may add data through the API. What it returns is printed. */
export default async function demo({ url, tokenOf }: Stack): Promise<string> {
  const curl = [
    `curl ${url}/api/bookings`,
    `-H 'Content-Type: application/json'`,
    `-d '{"room": "101", "night": "2030-05-01"}'`,
    `-H "Idempotency-Key: $(node -p 'crypto.randomUUID()')"`,
    `-H 'Authorization: Bearer ${await tokenOf('guest', 'demo-guest')}'`,
  ];
  return `Book a room, and read the booking at /api/bookings/ID:\n\n${curl.join(' ')}`;
}
