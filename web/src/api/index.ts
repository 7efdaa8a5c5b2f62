export { api, download } from './client.ts';
export { useConnectionLost, useOnReconnect, watchConnection } from './connection.ts';
export { followEvents } from './events.ts';
export { isFailing, readPage, useAction, useApi, useOptional, usePaged } from './hooks.ts';
export type { ItemOf, ListPath, PagedList } from './hooks.ts';
export { ApiProblem, FieldFaults, fieldInWords, hasCode, isNotFound, isRefusal, type FieldFault } from './problem.ts';
export type * from './schema.d.ts';
export { apiUrl } from './url.ts';
export type { Answer, ApiUrl, Body, BodyArgument, ParametersOf, PathWith } from './url.ts';
