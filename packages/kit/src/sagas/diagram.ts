import type { SagaDefinition, Step } from './definition.ts';

const idOf = (action: string, { name }: Step): string => `${action}_${name.replaceAll(/\W/g, '_')}`;

function box(id: string, title: string, message?: { type: string; owner: string }): string {
  const label = message ? `${title}<br>${message.owner}.${message.type}` : title;
  return `state "${label.replaceAll('"', '#quot;')}" as ${id}`;
}

const arrow = (from: string, to: string, label?: string): string => `${from} --> ${to}${label ? `: ${label}` : ''}`;

const runBox = (step: Step): string =>
  box(idOf('run', step), step.kind === 'pivot' ? `${step.name} (pivot)` : step.name, step.run);
const undoBox = (step: Step): string => box(idOf('undo', step), `undo ${step.name}`, step.undo);
const runOf = (step: Step | undefined): string => (step ? idOf('run', step) : 'completed');

function orchestrated({ steps }: SagaDefinition): string[] {
  const boxes = [...steps.map(runBox), ...steps.filter(({ undo }) => undo).map(undoBox)];
  const arrows = steps.flatMap((step, index) => {
    const [run, undo, abort] = [idOf('run', step), idOf('undo', step), idOf('abort', step)];
    const undoneNext = steps.slice(0, index).findLast((earlier) => earlier.undo);
    const [next, back] = [runOf(steps[index + 1]), undoneNext ? idOf('undo', undoneNext) : 'compensated'];
    const lines = [arrow(run, next)];
    if (step.run?.refusals.length) lines.push(arrow(run, back, 'refused'));
    if (step.run && step.kind === 'compensatable') lines.push(arrow(run, step.undo ? undo : back, 'timeout'));
    if (step.undo) lines.push(arrow(undo, back));
    if (step.abort) {
      boxes.push(box(abort, `abort ${step.name}`, step.abort));
      lines.push(arrow(run, abort, 'timeout'), arrow(abort, back, 'aborted'), arrow(abort, next, 'already done'));
    }
    return lines;
  });
  return [...boxes, ...arrows];
}

/** All of `ids` start together, and `to` waits for them all. */
function sideBySide(name: string, from: string, ids: string[], to: string): string[] {
  const [fork, join] = [`${name}_fork`, `${name}_join`];
  const branches = ids.flatMap((id) => [arrow(fork, id), arrow(id, join)]);
  if (ids.length === 0) return [arrow(from, to)];
  return [`state ${fork} <<fork>>`, `state ${join} <<join>>`, arrow(from, fork), ...branches, arrow(join, to)];
}

function choreographed({ steps }: SagaDefinition, events: NonNullable<SagaDefinition['events']>): string[] {
  const undone = steps.filter(({ kind }) => kind === 'compensatable');
  const onward = steps.slice(undone.length);
  const [checks, pivot] = [undone.slice(1).map(runOf), runOf(onward[0])];
  const undos = undone.map((step) => idOf('undo', step));
  return [
    ...steps.map(runBox),
    ...undone.map(undoBox),
    ...Object.entries(events).map(([id, event]) => box(id, 'publish', event)),
    arrow(runOf(steps[0]), 'begun'),
    ...sideBySide('checks', 'begun', checks, pivot),
    ...onward.map((step, index) => arrow(runOf(step), runOf(onward[index + 1]))),
    ...[...checks, pivot].flatMap((id) => [arrow(id, 'failed', 'refused'), arrow(id, 'aborting', 'timeout')]),
    arrow('aborting', 'failed', 'aborted'),
    arrow('aborting', runOf(onward[1]), 'already done'),
    ...sideBySide('undos', 'failed', undos, 'compensated'),
  ];
}

/** The source of a Mermaid state diagram, for a saga of either style. */
export function sagaDiagram(saga: SagaDefinition): string {
  const lines = [
    ...(saga.events ? choreographed(saga, saga.events) : orchestrated(saga)),
    arrow('[*]', runOf(saga.steps[0])),
    arrow('completed', '[*]'),
    arrow('compensated', '[*]'),
  ];
  return ['stateDiagram-v2', ...lines].join('\n  ');
}
