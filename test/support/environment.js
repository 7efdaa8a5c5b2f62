import { AsyncLocalStorage } from 'node:async_hooks';
import { constants, createContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

/** Jest makes such a storage for each suite, and leaves it enabled, which slows every promise of all later suites. */
const storages = new Set();
// oxlint-disable-next-line typescript/unbound-method -- It is applied to its storage below.
const { run } = AsyncLocalStorage.prototype;
AsyncLocalStorage.prototype.run = function (...args) {
  storages.add(this);
  return run.apply(this, args);
};

/** Jest's Node environment, with a fast global object and with teardowns. */
export default class Environment extends TestEnvironment {
  /**
   * Jest's global object is a proxy, through which reading `Object` or `Math` takes a hundred times as long. So the
   * tests get an ordinary one, with a copy of all that Jest has added to its own.
   */
  constructor({ globalConfig, projectConfig }, context) {
    super({ globalConfig, projectConfig }, context);
    const global = createContext(constants.DONT_CONTEXTIFY);
    for (const key of Reflect.ownKeys(this.global)) {
      if (!Object.hasOwn(global, key)) global[key] = this.global[key];
    }
    const { Buffer, ArrayBuffer, Uint8Array } = globalThis;
    Object.assign(global, { global, Buffer, ArrayBuffer, Uint8Array, teardowns: [] });
    global.Symbol.dispose ??= Symbol.dispose;
    global.Symbol.asyncDispose ??= Symbol.asyncDispose;
    this.context = this.global = global;
    this.moduleMocker = new this.moduleMocker.constructor(global);
    this.fakeTimersModern = new this.fakeTimersModern.constructor({ config: projectConfig, global });
  }

  /** Runs what a suite adds to `teardowns`, last first. Unlike `afterAll`, it also does so if none of its tests ran. */
  async teardown() {
    for (const stop of this.global.teardowns.toReversed()) await stop();
    for (const storage of storages) storage.disable();
    storages.clear();
    await super.teardown();
  }
}
