import { DEFAULT_DATA_FOLDER, mintToken } from '@tiffin/data-folder';
import { audienceList, readSettings } from '@tiffin/kit';
import { errorMessage } from '@tiffin/system';
import { z } from 'zod';

const client = {
  /**
   * @setting [none] The token endpoint at which the audit's job signs in by client credentials, if it has no
   * TIFFIN_TOKEN.
   */
  TIFFIN_TOKEN_URL: z.url({ protocol: /^https?$/ }),
  /** @setting [none] That client, which needs the role `operator`. */
  TIFFIN_CLIENT_ID: z.string(),
  /** @setting [none] Its secret, which is sent as Basic authorization. */
  TIFFIN_CLIENT_SECRET: z.string(),
  /** @setting The scope to ask for. The job also asks for the first of TIFFIN_JWT_AUDIENCE. */
  TIFFIN_CLIENT_SCOPE: z.string().optional(),
  TIFFIN_JWT_AUDIENCE: audienceList.optional(),
};

/** Only OAuth's code for the cause is shown, since the rest of an answer may repeat the request. */
const refusal = z.object({ error: z.string().regex(/^[a-z_]{1,40}$/) });

/** OAuth's client credentials grant. Auth0 needs the audience, and other providers ignore it. */
async function askIssuer(env: NodeJS.ProcessEnv): Promise<string> {
  const settings = readSettings(client, env);
  const { TIFFIN_CLIENT_ID: id, TIFFIN_CLIENT_SECRET: secret, TIFFIN_CLIENT_SCOPE: scope } = settings;
  const audience = settings.TIFFIN_JWT_AUDIENCE?.[0];
  const response = await fetch(settings.TIFFIN_TOKEN_URL, {
    method: 'POST',
    headers: { authorization: `Basic ${btoa([id, secret].map(encodeURIComponent).join(':'))}` },
    body: new URLSearchParams({
      grant_type: 'client_credentials',
      ...(scope && { scope }),
      ...(audience && { audience }),
    }),
    signal: AbortSignal.timeout(30_000),
  }).catch((error: unknown) => Promise.reject(new Error(`No answer from TIFFIN_TOKEN_URL: ${errorMessage(error)}`)));
  const body: unknown = await response.json().catch(() => undefined);
  const answer = z.object({ access_token: z.string() }).safeParse(body);
  if (answer.success) return answer.data.access_token;
  const cause = refusal.safeParse(body).data?.error ?? 'no access token';
  throw new Error(`TIFFIN_TOKEN_URL answered ${response.status}, with ${cause}.`);
}

/** An operator's token for a command that no person runs, since a stored one would expire. */
export async function tokenForJob(env: NodeJS.ProcessEnv, subject: string): Promise<string | undefined> {
  if (env.TIFFIN_TOKEN) return env.TIFFIN_TOKEN;
  if (env.TIFFIN_TOKEN_URL) return askIssuer(env);
  return env.TIFFIN_SIGNING_SECRET && mintToken(DEFAULT_DATA_FOLDER, 'operator', subject);
}
