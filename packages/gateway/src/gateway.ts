import {
  checkAll,
  duration,
  listen,
  portSchema,
  serviceUrls,
  setting,
  startLoop,
  type Component,
  type Env,
} from '@tiffin/kit';
import { Router } from 'express';
import { z } from 'zod';
import { crossOrigin } from './cross-origin.ts';
import { Directory } from './directory.ts';
import { publicApp } from './public-app.ts';

const publicPort = setting(
  {
    /** @setting The port that callers use. */
    TIFFIN_PUBLIC_PORT: portSchema,
  },
  (values) => values.TIFFIN_PUBLIC_PORT,
);

/** The embedded stack has no other gateway to take connections over. */
const drainTime = setting(
  {
    /** @setting How long a gateway that is stopping keeps idle connections. Embedded, it keeps none. */
    TIFFIN_DRAIN_TIME: duration('15s'),
    TIFFIN_TRANSPORT: z.string().optional(),
  },
  (values) => (values.TIFFIN_TRANSPORT === 'embedded' ? 0 : values.TIFFIN_DRAIN_TIME),
);

/** After this long, neither a service that is down nor a clash keeps a new gateway from serving the rest. */
const WAIT_FOR_ALL_MS = 60_000;

const toApiDocs = (): Router => Router().get('/', (_, response) => response.redirect('/api/docs'));

/**
 * `ownPages` gives what is served beside the API, and throws if one of its settings is not valid.
 * @setting TIFFIN_PUBLIC_HOST [TIFFIN_HOST] The address of the public port.
 */
export const defineGateway = (ownPages: (env: Env) => Router = toApiDocs): Component => ({
  name: 'gateway',
  owns: [],
  reads: [],
  checkSettings(env) {
    const settings = [publicPort, drainTime, serviceUrls, crossOrigin];
    checkAll([...settings.map((read) => () => read({ env })), () => ownPages(env)]);
  },
  async start({ env, log, local }) {
    const startedAt = performance.now();
    const urls = serviceUrls({ env });
    const directory = new Directory(urls, log);
    const publicHost = { ...env, TIFFIN_HOST: env.TIFFIN_PUBLIC_HOST || env.TIFFIN_HOST };
    const app = publicApp(directory, urls, ownPages(env), { env, local });
    const stopListening = await listen(publicHost, publicPort({ env }), app, drainTime({ env }));
    const finding = startLoop('find-services', log, 30_000, async () => {
      await directory.refresh(directory.unheard);
      if (directory.unheard.length > 0) finding.wake(new Date(Date.now() + 250));
    });
    const loops = [finding, startLoop('refresh-routes', log, 30_000, () => directory.refresh())];
    let wasReady = false;
    return {
      async checkReady() {
        if (wasReady || performance.now() - startedAt >= WAIT_FOR_ALL_MS) return;
        const { unheard, clashes } = directory;
        if (unheard.length > 0) throw new Error(`waiting for ${unheard.join(', ')}`);
        if (clashes.length > 0) throw new Error(clashes.join('; '));
        wasReady = true;
      },
      drain: stopListening,
      stop: () => Promise.all(loops.map((loop) => loop.stop())),
    };
  },
});
