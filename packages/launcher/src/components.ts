import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { StartRefused, routeClashes, type Component, type ServedRoute, type ServiceDefinition } from '@tiffin/kit';
import { currentApp } from '@tiffin/system';

export const GATEWAY = 'gateway';
export const MONITOR = 'monitor';

/**
 * @setting TIFFIN_SERVICES_FOLDER [the app's `dist/services`] The folder of the services to run, each in
 * `NAME/src/index.js`.
 */
const servicesFolder = (): string =>
  resolve(process.env.TIFFIN_SERVICES_FOLDER || join(currentApp().folder, 'dist/services'));

const entryPointOf = (name: string): string => join(servicesFolder(), name, 'src/index.js');

/** The gateway is always among them. */
export function serviceNames(): string[] {
  const folder = servicesFolder();
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => existsSync(entryPointOf(name))) : [];
  return [...new Set([...names, GATEWAY])].sort();
}

/** The installed services that have a database, found without loading their code. */
export function statefulNames(): string[] {
  return serviceNames().filter((name) => existsSync(join(servicesFolder(), name, 'migrations')));
}

async function load(name: string): Promise<Component> {
  const entryPoint = entryPointOf(name);
  if (name === GATEWAY && !existsSync(entryPoint)) return (await import('@tiffin/gateway')).defineGateway();
  const { default: component } = (await import(pathToFileURL(entryPoint).href)) as { default?: Component };
  if (component?.name === name) return component;
  throw new Error(`services/${name}/src/index.ts must default-export a component named "${name}".`);
}

/** The routes that a component declares, without those that the kit gives every service. */
export const routesOf = ({ name, definition }: Component & { definition?: ServiceDefinition }): ServedRoute[] =>
  definition?.routes?.map(({ method, path }) => ({ service: name, method, path })) ?? [];

/** Loads built services by the names of their folders, by default all. Refuses two that serve the same route. */
export async function loadComponents(names: string[] = serviceNames()): Promise<Component[]> {
  const known = serviceNames();
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`There is no service "${unknown}". The services: ${known.join(', ')}.`);
  const components = await Promise.all([...new Set(names)].map(load));
  const clashes = routeClashes(components.flatMap(routesOf));
  if (clashes.length > 0) throw new StartRefused(`A route must have one owner: ${clashes.join('; ')}.`);
  return components;
}

/** A sentence for each command that a saga sends and none of these components handles. */
export function unansweredCommands(components: (Component & { definition?: ServiceDefinition })[]): string[] {
  const receivers = components.flatMap((component) => component.receivers ?? []);
  const sagas = components.flatMap(({ definition }) => definition?.sagas ?? []);
  return sagas.flatMap(({ name, steps }) =>
    steps
      .flatMap(({ run, undo, abort }) => [run, undo, abort].flatMap((command) => command ?? []))
      .filter(({ topic, type }) => !receivers.some((it) => it.topic === topic && it.handled.includes(type)))
      .map(({ type, owner }) => `the saga ${name} sends ${type}, and no services/${owner}/src/index.ts handles it`),
  );
}

export const statefulOf = (components: Component[]): string[] => components.filter(hasDatabase).map(({ name }) => name);

export function hasDatabase(component: Component): boolean {
  return component.migrations !== undefined;
}
