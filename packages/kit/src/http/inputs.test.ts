import { z } from 'zod';
import { inputsOf } from './inputs.ts';
import { openApiPaths } from './openapi.ts';
import { validate } from './validate.ts';

const post = (body) => ({ method: 'POST', path: '/api/things', roles: [], body });
const read = (route, value, others = []) => validate(inputsOf(route, [route, ...others]).body, value, 'body');

function refused(...args) {
  try {
    return { accepted: read(...args) };
  } catch (problem) {
    return problem.extras.errors.map(({ field }) => field);
  }
}

const a = z.object({ a: z.int() });
const tree = z.object({
  a: z.int(),
  get under() {
    return tree.optional();
  },
});
const chain = z.lazy(() => z.object({ a: z.int(), under: chain.optional() }));
chain.parse({ a: 1 });

test.each([
  ['an object', a, (it) => it, 'x'],
  ['a list', z.object({ all: z.array(a).min(1) }), (it) => ({ all: [it] }), 'all.0.x'],
  ['an optional field', z.object({ it: a.nullish().default(null) }), (it) => ({ it }), 'it.x'],
  ['a record', z.record(z.string(), a), (it) => ({ any: it }), 'any.x'],
  ['a tuple', z.tuple([z.int(), a]), (it) => [1, it], '1.x'],
  ['a union', z.union([z.object({ b: z.int() }), a, z.object({})]), (it) => it, 'x'],
  ['a union in a list', z.array(z.union([z.string(), a])), (it) => [it], '0.x'],
  ['a tagged union', z.discriminatedUnion('is', [a.extend({ is: z.literal(1) })]), (it) => ({ ...it, is: 1 }), 'x'],
  ['an intersection', a.and(z.object({ b: z.int() })), (it) => ({ ...it, b: 1 }), 'x'],
  ['a refined object', a.refine(() => true), (it) => it, 'x'],
  ['a transform', a.transform((it) => ({ renamed: it.a })), (it) => it, 'x'],
  ['a preprocess', z.preprocess((it) => it, a), (it) => it, 'x'],
  ['a tree', tree, (it) => ({ a: 1, under: { a: 1, under: it } }), 'under.under.x'],
  ['a lazy tree', chain, (it) => ({ a: 1, under: it }), 'under.x'],
])('an unknown field in %s is named, and known ones are read as before', (_, schema, around, field) => {
  expect(refused(post(schema), around({ a: 1, x: 1 }))).toEqual([field]);
  expect(read(post(schema), around({ a: 1 }))).toEqual(schema.parse(around({ a: 1 })));
  expect(JSON.stringify(openApiPaths('things', [post(schema)]))).toContain('"additionalProperties":false');
});

test('a union takes the form that knows every field', () => {
  expect(read(post(z.union([a, a.extend({ b: z.int() })])), { a: 1, b: 2 })).toEqual({ a: 1, b: 2 });
});

test('a misspelt field is named before the one that is missing', () => {
  expect(refused(post(a), { A: 1 })).toEqual(['A', 'a']);
});

test('refinements still hold, and an object that is declared loose stays so', () => {
  expect(refused(post(a.refine((it) => it.a > 1)), { a: 1 })).toEqual(['body']);
  expect(read(post(z.looseObject({})), { x: 1 })).toEqual({ x: 1 });
});

test('a write that takes no body takes only an empty one', () => {
  expect(refused(post(), {})).toEqual({ accepted: {} });
  expect(refused(post(), { x: 1 })).toEqual(['x']);
});

test("a PUT, and no POST, may carry its GET's fields, which its handler never sees", () => {
  const body = z.object({ all: z.array(a) });
  const response = z.object({ id: z.string(), all: z.array(a.extend({ sold: z.int() })).nullable() });
  const get = { method: 'GET', path: '/api/things/:name', roles: [], response };
  const put = { method: 'PUT', path: '/api/things/:id', roles: [], body };
  const got = { id: 'one', all: [{ a: 1, sold: 2 }] };
  expect(read(put, got, [get])).toStrictEqual({ all: [{ a: 1 }] });
  expect(refused(put, { ...got, sold: 2 }, [get])).toEqual(['sold']);
  expect(refused({ ...put, method: 'POST' }, got, [get])).toEqual(['all.0.sold', 'id']);
  const { schema } = openApiPaths('things', [get, put])['/api/things/{id}'].put.requestBody.content['application/json'];
  expect(schema).toMatchObject({ required: ['all'], properties: { id: { readOnly: true } } });
});

test("a lookup drops a newer caller's fields", () => {
  const route = { method: 'GET', path: '/internal/things/one', services: 'any', query: a };
  expect(validate(inputsOf(route, []).query, { a: 1, x: 1 }, 'query')).toEqual({ a: 1 });
});
