import { stagesOf, type SagaDefinition, type Step } from './definition.ts';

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

function forkAndJoin(name: string, ids: string[]): string[] {
  const [fork, join] = [`${name}_fork`, `${name}_join`];
  return [
    `state ${fork} <<fork>>`,
    `state ${join} <<join>>`,
    ...ids.flatMap((id) => [arrow(fork, id), arrow(id, join)]),
  ];
}

/** Where arrows enter and leave some steps that run at once, with the lines that join those to each step. */
function together(action: string, steps: Step[]): { entry: string; exit: string; lines: string[] } | undefined {
  const ids = steps.map((step) => idOf(action, step));
  const [first] = ids;
  if (!first) return undefined;
  if (ids.length === 1) return { entry: first, exit: first, lines: [] };
  return { entry: `${first}_fork`, exit: `${first}_join`, lines: forkAndJoin(first, ids) };
}

function orchestrated(saga: SagaDefinition): string[] {
  const boxes = [...saga.steps.map(runBox), ...saga.steps.filter(({ undo }) => undo).map(undoBox)];
  const stages = stagesOf(saga).map((steps) => ({
    steps,
    runs: together('run', steps),
    undos: together(
      'undo',
      steps.filter(({ undo }) => undo),
    ),
  }));
  // Mermaid draws a fork as a box if an arrow names it before it is declared.
  const forks = stages.flatMap(({ runs, undos }) => [...(runs?.lines ?? []), ...(undos?.lines ?? [])]);
  const arrows = stages.flatMap(({ steps, runs, undos }, index) => {
    const next = stages[index + 1]?.runs?.entry ?? 'completed';
    const back = stages.slice(0, index).findLast((earlier) => earlier.undos)?.undos?.entry ?? 'compensated';
    const lines = runs ? [arrow(runs.exit, next)] : [];
    for (const step of steps) {
      const [run, abort] = [idOf('run', step), idOf('abort', step)];
      const others = steps.filter((other) => other !== step && other.undo);
      const afterRefusal = others.length > 1 ? undos : together('undo', others);
      if (step.run?.refusals.length) lines.push(arrow(run, afterRefusal?.entry ?? back, 'refused'));
      if (step.run && step.kind === 'compensatable') lines.push(arrow(run, undos?.entry ?? back, 'timeout'));
      if (step.abort) {
        boxes.push(box(abort, `abort ${step.name}`, step.abort));
        lines.push(arrow(run, abort, 'timeout'), arrow(abort, back, 'aborted'), arrow(abort, next, 'already done'));
      }
    }
    return undos ? [...lines, arrow(undos.exit, back)] : lines;
  });
  return [...boxes, ...forks, ...arrows];
}

/** All of `ids` start together, and `to` waits for them all. */
function sideBySide(name: string, from: string, ids: string[], to: string): string[] {
  if (ids.length === 0) return [arrow(from, to)];
  return [...forkAndJoin(name, ids), arrow(from, `${name}_fork`), arrow(`${name}_join`, to)];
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
