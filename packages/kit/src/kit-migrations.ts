/** This file stays directly in src/, where the path is the same from source and from the bundle. */
export const kitMigrations = new URL('../migrations', import.meta.url);
