// Declaring contracts
export * from './declare/index.ts';

// Declaring a service
export { defineService, type ServiceDefinition } from './process/define-service.ts';
export type { Service } from './core/service.ts';
export { StartRefused, duration, ownSetting, readSettings } from './settings.ts';
export { counter, storedGauge } from './core/metrics.ts';
export type { ProblemCheck } from './operations/problems.ts';
export { processLog, type Logger } from './log.ts';

// Rules
export { compiled } from './compiled.ts';
export { changeTo, type Change, type Decision } from './decision.ts';

// The database
export type { Database } from './core/database.ts';
export { DatabaseUnavailable } from './database/errors.ts';
export { json, type Queries } from './database/queries.ts';
export { countReplicas } from './database/replicas.ts';
export { searchPattern } from './database/search-pattern.ts';
export { storedJson, UnreadableJson, type StoredJson } from './database/stored-json.ts';
export { PENDING_CALLS, PENDING_TIMERS, SAGAS } from './database/views.ts';
export { readTogether } from './core/read-together.ts';
export { sharedTable, type SharedTable } from './core/shared-table.ts';
export type { Tx } from './core/tx.ts';

// Messages
export { parkedKeys } from './messages/parked-keys.ts';
export { envelopeSchema } from './core/envelope.ts';
export { each, eventOf, ignore, subscribe, type Handler, type Receiver } from './messages/subscription.ts';

// Copies of other services' data
export { copyTable } from './copies/copy-table.ts';
export { freshnessOf } from './copies/freshness.ts';
export { isRebuilding } from './copies/rebuild.ts';
export { copy, provides, type CopyHandler } from './copies/snapshot.ts';

// Sagas
export { choreography } from './sagas/choreography.ts';
export { saga, type Failure, type SagaDefinition } from './sagas/definition.ts';
export { sagaDiagram } from './sagas/diagram.ts';
export { extendStep, interruptSaga, newSagaId, startSaga, stepTimeout, tellSaga } from './sagas/orchestrator.ts';
export { LATER, reply, serve, type Answer, type CommandContext, type CommandHandler } from './sagas/participant.ts';
export { replyToSchema, type ReplyTo } from './sagas/reply.ts';
export { sagasOf } from './sagas/saga-table.ts';
export type { SagaReply } from './sagas/transition.ts';

// Checking sagas
export { describeExploration, explore, exploreAsync } from './explorer/explore.ts';
export type { Model, Move, Participant } from './explorer/model.ts';

// Two-phase commit
export { branch } from './two-phase/branch.ts';
export { canPrepare, type CommitDecision } from './two-phase/prepared-transactions.ts';

// Work in the background
export type { Job } from './background/job.ts';
export { within } from './within.ts';
export { startLoop, type Loop } from './background/loop.ts';
export { outsideCall, type CallAttempt, type OutsideCall } from './background/outside-call.ts';
export { timer, type Timer } from './background/timers.ts';

// Time
export { earliestNow, latestNow } from './clock.ts';
export { pruneBefore } from './background/prune-clock.ts';
export { newId } from './new-id.ts';

// HTTP
export type { ApiKeys } from './http/api-keys.ts';
export { OPERATOR, actsFor, requireOwner, type Caller } from './http/caller.ts';
export { EventStreams, type EventStream, type ServerEvent } from './http/event-streams.ts';
export { discoverIssuer } from './http/issuer.ts';
export { endOnStop, listen, portSchema } from './http/listen.ts';
export { namedObject } from './http/openapi-names.ts';
export { openApiDocument, type OpenApiPaths } from './http/openapi.ts';
export { refuseIfOnlyCreating } from './http/only-create.ts';
export { noteAction } from './http/operator-actions.ts';
export { page, pageAfter, pageOf, pageQuery, type Page } from './http/paging.ts';
export { serviceUrls } from './core/peers.ts';
export { Problem, invalidField, notFound, unavailable } from './problem.ts';
export { answers, route, type Route, type RouteRequest } from './http/route.ts';
export { patternOf, routeClashes, type ServedRoute } from './http/route-clashes.ts';
export { audienceList } from './http/tokens.ts';

// Audits
export { MAX_AUDIT_IDS, listForAudit } from './operations/audit-list.ts';
export { pipelineView } from './operations/pipeline.ts';

// Running and provisioning services
export { databaseName } from './database/connection.ts';
export { migrate } from './database/migrate.ts';
export { databaseConfig, databaseUrlOf, postgresUrl } from './database/server.ts';
export { withClient } from './database/session.ts';
export { consumerGroup, kafkaAdmin, kafkaSettings } from './kafka/client.ts';
export { RESEND_MARK } from './kafka/gaps.ts';
export { loadKafkajs } from './kafka/load-kafkajs.ts';
export { kafkaProducer } from './kafka/producer.ts';
export { RELAY_LOCK, RELAY_SHARES } from './kafka/relay.ts';
export { checkAll } from './process/check-all.ts';
export type { Component, Host, Running } from './process/component.ts';
export { describeRoutes } from './process/service-router.ts';
export { checkSettings, runProcess } from './process/run-process.ts';

// What a transport is made from
export type { Delivery } from './core/envelope.ts';
export type { Inbox } from './messages/inbox.ts';
export { Relay } from './messages/relay.ts';
export { replyType } from './sagas/reply.ts';
