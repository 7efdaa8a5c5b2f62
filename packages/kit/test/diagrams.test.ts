import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { choreography, command, commands, saga, sagaDiagram } from '../src/index.ts';
import { noteEvents } from './test-service.ts';

const keyed = (refusals) => command(z.object({ key: z.string() }), ({ key }) => key, refusals);
const { Try, Do } = commands('other', { Try: keyed(['no']), Do: keyed() });
const arrowsOf = (definition) =>
  sagaDiagram(definition)
    .split('\n')
    .filter((line) => line.includes('-->') && !line.includes('[*]'))
    .map((line) => line.trim());

test('a refusal skips its own undo and a timeout does not; a pivot with no abort never times out', () => {
  const definition = saga('trip', { version: 1 })
    .begin('open', { undo: Do })
    .step('book', Try, { undo: Do })
    .step('look up', Do)
    .pivot('pay', Try)
    .retriable('close', Do);
  expect(arrowsOf(definition)).toEqual([
    'run_open --> run_book',
    'undo_open --> compensated',
    'run_book --> run_look_up',
    'run_book --> undo_open: refused',
    'run_book --> undo_book: timeout',
    'undo_book --> undo_open',
    'run_look_up --> run_pay',
    'run_look_up --> undo_book: timeout',
    'run_pay --> run_close',
    'run_pay --> undo_book: refused',
    'run_close --> completed',
  ]);
});

test('steps that run together fork and join, and a refusal of one undoes the other', () => {
  const definition = saga('trip', { version: 1 })
    .begin('open')
    .step('room', Try, { undo: Do })
    .alongside('seat', Do, { undo: Do })
    .pivot('pay', Try);
  expect(arrowsOf(definition).filter((line) => !/_fork -->|--> \w+_join/.test(line))).toEqual([
    'run_open --> run_room_fork',
    'run_room_join --> run_pay',
    'run_room --> undo_seat: refused',
    'run_room --> undo_room_fork: timeout',
    'run_seat --> undo_room_fork: timeout',
    'undo_room_join --> compensated',
    'run_pay --> completed',
    'run_pay --> undo_room_fork: refused',
  ]);
});

test("a choreography's checks run side by side, and its pivot waits for them all", () => {
  const { Noted } = noteEvents;
  const definition = choreography('trip', {
    version: 1,
    begin: { step: 'open', publish: Noted, undo: Do },
    checks: { steps: ['room', 'seat'], undoOn: Noted },
    pivot: { step: 'pay', abortOn: Noted },
    retriable: [],
    end: { step: 'close', run: Do },
  });
  expect(arrowsOf(definition).filter((line) => line.includes('checks_'))).toEqual([
    'checks_fork --> run_room',
    'run_room --> checks_join',
    'checks_fork --> run_seat',
    'run_seat --> checks_join',
    'begun --> checks_fork',
    'checks_join --> run_pay',
  ]);
});

test('docs/saga-diagrams.md is what `npm run diagrams` writes', () => {
  const page = execFileSync(process.execPath, ['scripts/diagrams.js', '--print'], { encoding: 'utf8' });
  expect(readFileSync('docs/saga-diagrams.md', 'utf8')).toBe(page);
});
