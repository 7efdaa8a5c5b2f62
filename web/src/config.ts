/** The installation's public settings, from the gateway. */
interface Config {
  currency: string;
  timeZone: string;
  roleClaim: string;
  oidc: { issuer: string; clientId: string; scope: string; audience?: string } | null;
  /** Whether `tiffin up` runs this stack, and so has printed a sign-in link. */
  local: boolean;
  /** Set if cards are entered in Stripe's own form. */
  stripePublishableKey?: string;
  /** Set if the card processor is the sandbox. `POST /sandbox/challenge` then takes `{ clientSecret, passed }`. */
  sandbox?: true;
}

let loaded: Config | undefined;

export async function loadConfig(): Promise<void> {
  const response = await fetch('/web-config.json');
  if (!response.ok) throw new Error(`The gateway answered ${response.status}.`);
  loaded = (await response.json()) as Config;
}

export function config(): Config {
  if (!loaded) throw new Error('The settings are read before they are loaded.');
  return loaded;
}
