// Which URLs a store may have Tiffin call.
import { setting } from '@tiffin/kit';
import ipaddr from 'ipaddr.js';
import { z } from 'zod';

interface Host {
  readonly hostname: string;
  /** Any, if there is none. */
  readonly port?: number;
}

function parseHost(text: string): Host | undefined {
  const [, name, port] =
    /^([\w.-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?$/i.exec(ipaddr.IPv6.isValid(text) ? `[${text}]` : text) ?? [];
  const hostname = name && URL.parse(`http://${name}`)?.hostname;
  return hostname ? { hostname, port: port ? Number(port) : undefined } : undefined;
}

/** Whether the operator lets webhooks go to the URL's host, whatever its address. */
export const isAllowedHost = setting(
  {
    /** @setting [none] Private hosts that stores' webhooks may reach, as URLs spell them: `till.lan,10.0.0.7:8080`. */
    TIFFIN_WEBHOOK_ALLOW: z
      .string()
      .default('')
      .transform((list) =>
        list
          .split(/[\s,]+/)
          .filter(Boolean)
          .map(parseHost),
      )
      .refine(
        (hosts) => hosts.every(Boolean),
        'expected hosts with commas between them, such as till.lan,10.0.0.7:8080',
      ),
  },
  ({ TIFFIN_WEBHOOK_ALLOW: hosts }) =>
    (url: URL): boolean => {
      const port = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
      return hosts.some((host) => host?.hostname === url.hostname && (host.port ?? port) === port);
    },
);

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

/** Tells an owner early, from the text alone. What a name stands for is checked at each connection. */
export function isPlainlyPrivate({ hostname }: URL): boolean {
  const host = hostname.replace(/^\[|[\].]$/g, '');
  if (!ipaddr.isValid(host)) return !host.includes('.') || /\.(localhost|local|internal)$/.test(host);
  const address = ipaddr.parse(host);
  return address.range() !== 'unicast' || (address.kind() === 'ipv6' && !address.match(GLOBAL_IPV6));
}

export const webhookUrl = z
  .url({ protocol: /^https?$/, error: 'expected a URL that begins with https:// or http://', abort: true })
  .max(2000)
  .refine((text) => {
    const { username, password } = new URL(text);
    return !username && !password;
  }, 'must hold no login. Check the signature instead');
