import fc from 'fast-check';
import { z } from 'zod';
import { command, commands } from '../declare/messages.ts';
import { advance, begin, patienceOf } from './advance.ts';
import { saga } from './definition.ts';
import { readState, writeState } from './stored-saga.ts';
import { hasEnded } from './transition.ts';

const any = command(z.object({}), () => 'key');
const { Do } = commands('other', { Do: any });
const trip = saga('trip', { version: 1 })
  .begin('open', { undo: Do })
  .step('check', Do)
  .step('flight', Do, { undo: Do })
  .step('hotel', Do, { undo: Do })
  .pivot('pay', Do, { abort: Do })
  .retriable('confirm', Do);

const quickTrip = saga('trip', { version: 2 })
  .begin('open', { undo: Do })
  .step('check', Do)
  .alongside('flight', Do, { undo: Do })
  .alongside('hotel', Do, { undo: Do })
  .pivot('pay', Do, { abort: Do })
  .retriable('confirm', Do)
  .alongside('thank', Do);

const TIMEOUT = { type: 'timeout' };
const INTERRUPT = { type: 'interrupt', reason: 'changed_mind' };
const done = (step, action = 'run') => ({ type: 'reply', step, action });
const refused = (step, action = 'run') => ({ ...done(step, action), refusal: 'no' });
const TO_PIVOT = [done('check'), done('flight'), done('hotel')];

/** Gives the final state and what the last input sent. Every wait has run out by the next input. */
function run(definition, inputs, beganAs = definition) {
  let now = 0;
  let { state, commands: sent } = begin(beganAs, { now, stepTimeout: 5000 });
  for (const input of inputs) {
    state = readState(JSON.parse(writeState(state)), 'id');
    ({ state, commands: sent } = advance(definition, state, input, { now: (now += 5000), stepTimeout: 5000 }));
  }
  return { ...state, sent: sent.map(({ step, action }) => `${action} ${step}`), deadline: sent[0]?.deadline };
}
const given = (...inputs) => run(trip, inputs);

test('steps up to the pivot carry a deadline, and later ones none', () => {
  expect(given(...TO_PIVOT)).toMatchObject({ sent: ['run pay'], deadline: 20_000 });
  expect(given(...TO_PIVOT, done('pay'))).toMatchObject({ sent: ['run confirm'], deadline: undefined });
  expect(given(...TO_PIVOT, done('pay'), TIMEOUT, INTERRUPT, done('confirm')).phase).toBe('completed');
});

describe('an extended wait', () => {
  const extend = (step) => ({ type: 'extend', step, extension: { ms: 12_000, reason: 'no_answer' } });

  test("takes the place of the step's timeout, and gives its own reason", () => {
    const waiting = [...TO_PIVOT, extend('pay'), TIMEOUT, TIMEOUT];
    expect(given(...waiting)).toMatchObject({ phase: 'running', sent: [] });
    expect(given(...waiting, TIMEOUT)).toMatchObject({
      sent: ['abort pay'],
      failure: { step: 'pay', reason: 'no_answer' },
      extension: undefined,
    });
  });

  test('ends with its step', () => {
    expect(given(extend('check'), done('check'), TIMEOUT).failure).toEqual({ step: 'flight', reason: 'timeout' });
    expect(given(...TO_PIVOT, extend('pay'), refused('pay')).extension).toBeUndefined();
  });

  test.each([
    ['answered', done('pay')],
    ['refused', refused('pay')],
    ['given up', TIMEOUT],
  ])('does not begin for a step that has been %s', (_, input) => {
    expect(given(...TO_PIVOT, input, extend('pay'))).toEqual({ ...given(...TO_PIVOT, input), sent: [] });
  });
});

test('a refusal undoes the earlier steps in reverse, one at a time', () => {
  expect(given(...TO_PIVOT, refused('pay'))).toMatchObject({
    sent: ['undo hotel'],
    failure: { step: 'pay', reason: 'no' },
  });
  expect(given(...TO_PIVOT, refused('pay'), done('hotel', 'undo')).sent).toEqual(['undo flight']);
});

test('a silent step is undone too, and holds up no other undo', () => {
  const silent = [done('check'), done('flight'), TIMEOUT];
  expect(given(...silent).sent).toEqual(['undo hotel', 'undo flight']);
  expect(given(...silent, TIMEOUT).sent).toEqual(['undo open']);
  const others = [...silent, done('flight', 'undo'), done('open', 'undo'), done('hotel')];
  expect(given(...others)).toMatchObject({ phase: 'undoing', undoing: ['hotel'], sent: [] });
  expect(given(...others, done('hotel', 'undo')).phase).toBe('compensated');
});

test("a silent pivot is asked to abort, and the participant's answer decides", () => {
  const silent = [...TO_PIVOT, TIMEOUT];
  expect(given(...silent).sent).toEqual(['abort pay']);
  expect(given(...silent, TIMEOUT, refused('pay', 'abort')).sent).toEqual([]);
  expect(given(...silent, done('pay'))).toMatchObject({ phase: 'running', sent: ['run confirm'] });
  expect(given(...silent, done('pay', 'abort'))).toMatchObject({
    sent: ['undo hotel'],
    failure: { reason: 'timeout' },
  });
});

describe('steps alongside each other', () => {
  const quick = (...inputs) => run(quickTrip, inputs);

  test('start together, and the next waits for them all', () => {
    expect(quick().sent).toEqual(['run check', 'run flight', 'run hotel']);
    expect(quick(done('hotel'), done('check'), done('hotel')).sent).toEqual([]);
    expect(quick(...TO_PIVOT.toReversed()).sent).toEqual(['run pay']);
    expect(quick(...TO_PIVOT, done('pay')).sent).toEqual(['run confirm', 'run thank']);
    expect(quick(...TO_PIVOT, done('pay'), done('thank'), TIMEOUT, INTERRUPT).phase).toBe('running');
    expect(quick(...TO_PIVOT, done('pay'), done('thank'), done('confirm')).phase).toBe('completed');
  });

  test('are undone together, and before the steps that came earlier', () => {
    const declined = [...TO_PIVOT, refused('pay')];
    expect(quick(...declined).sent).toEqual(['undo flight', 'undo hotel']);
    expect(quick(...declined, done('flight', 'undo')).sent).toEqual([]);
    expect(quick(...declined, done('flight', 'undo'), done('hotel', 'undo')).sent).toEqual(['undo open']);
  });

  test('are undone at once if one is refused, whether or not they have answered', () => {
    expect(quick(done('hotel'), refused('check')).sent).toEqual(['undo flight', 'undo hotel']);
    expect(quick(refused('flight')).sent).toEqual(['undo hotel']);
    expect(quick(refused('flight'), refused('hotel'))).toMatchObject({ sent: [], failure: { step: 'flight' } });
  });

  test('blame the first that is silent, whose undo holds up nothing', () => {
    const silent = [done('check'), done('flight'), TIMEOUT];
    expect(quick(...silent)).toMatchObject({ sent: ['undo hotel', 'undo flight'], failure: { step: 'hotel' } });
    expect(quick(...silent, done('flight', 'undo')).sent).toEqual(['undo open']);
  });

  test('are each sent once by a saga that began when they ran in turn, or that now runs them in turn', () => {
    expect(run(quickTrip, [done('check')], trip).sent).toEqual(['run flight', 'run hotel']);
    expect(run(trip, [done('check')], quickTrip).sent).toEqual([]);
    expect(run(trip, TO_PIVOT.toReversed(), quickTrip).sent).toEqual(['run pay']);
  });
});

test.each([trip, quickTrip])(
  'with answers in any order and repeated, version $version completes or undoes all that it may have done',
  (definition) => {
    const property = fc.property(fc.array(fc.nat(), { minLength: 40, maxLength: 40 }), (choices) => {
      let now = 0;
      let { state, commands: fresh } = begin(definition, { now, stepTimeout: 1 });
      const [sent, answers] = [[], []];
      const refusedSteps = new Set();
      function feed(input) {
        ({ state, commands: fresh } = advance(definition, state, input, { now: ++now, stepTimeout: 1 }));
      }
      function answer(choice) {
        for (const { step, action } of fresh.splice(0)) {
          sent.push(`${action} ${step}`);
          const refuses =
            action === 'abort' || (action === 'run' && !['confirm', 'thank'].includes(step) && choice % 7 === 0);
          if (refuses && action === 'run') refusedSteps.add(step);
          answers.push(refuses ? refused(step, action) : done(step, action));
        }
      }
      for (const choice of choices) {
        answer(choice);
        feed(
          choice % 29 === 0
            ? TIMEOUT
            : choice % 31 === 0
              ? INTERRUPT
              : answers.at(-1 - (choice % Math.min(3, answers.length))),
        );
      }
      for (let index = 0; answer(1), index < answers.length; index++) feed(answers[index]);

      expect(hasEnded(state)).toBe(true);
      expect(new Set(sent).size).toBe(sent.length);
      const paid = sent.includes('run pay') && !refusedSteps.has('pay');
      expect(state.phase).toBe(paid ? 'completed' : 'compensated');
      for (const step of ['flight', 'hotel'].filter((name) => !refusedSteps.has(name))) {
        expect(sent.includes(`undo ${step}`)).toBe(!paid && sent.includes(`run ${step}`));
      }
    });
    fc.assert(property, { seed: 20_261_230, numRuns: 1000 });
  },
);

describe("a step's own timeout", () => {
  const timed = saga('trip', { version: 3 })
    .begin('open', { undo: Do })
    .step('flight', Do, { undo: Do, timeout: '1h' })
    .alongside('hotel', Do, { timeout: '1s' })
    .alongside('check', Do)
    .pivot('pay', Do, { abort: Do, timeout: '2s' });
  const at = (now) => ({ now, stepTimeout: 5000 });
  const after = (...inputs) =>
    inputs.reduce((state, [now, input]) => advance(timed, state, input, at(now)).state, begin(timed, at(0)).state);

  test('is the deadline of its command', () => {
    expect(begin(timed, at(0)).commands.map(({ deadline }) => deadline)).toEqual([3_600_000, 1000, 5000]);
    expect(after([10, done('flight')], [20, done('hotel')], [30, done('check')]).wakeAt).toBe(2030);
  });

  test('is kept among the steps beside it, and the one that runs out is blamed', () => {
    expect(after([999, TIMEOUT]).phase).toBe('running');
    expect(after([1000, TIMEOUT]).failure).toEqual({ step: 'hotel', reason: 'timeout' });
    expect(after([10, done('hotel')], [4999, TIMEOUT]).phase).toBe('running');
    expect(after([10, done('hotel')], [5000, TIMEOUT]).failure.step).toBe('check');
    expect(after([10, done('check')], [20, done('hotel')]).wakeAt).toBe(3_600_000);
  });

  test('does not count for its undo', () => {
    const undoing = after([10, done('flight')], [20, refused('check')]);
    expect([undoing.step, undoing.wakeAt, patienceOf(timed, undoing, at(20))]).toEqual(['flight', 2020, 2000]);
  });

  test.each(['soon', '0s', '-1m', '30'])('cannot be %s', (timeout) => {
    expect(() => saga('trip', { version: 1 }).begin('open').step('hotel', Do, { timeout })).toThrow(
      'The timeout of hotel in trip must be a time above zero',
    );
  });
});
