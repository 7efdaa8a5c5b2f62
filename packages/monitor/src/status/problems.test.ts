import { problemsIn } from './problems.ts';
import { pipelineOf } from './report.ts';

function problemsAfter(stalledSeconds: number): string[] {
  const slot = { state: 'streaming' as const, lagBytes: 100, stalledSeconds };
  const services = { order: { connector: 'running' as const, slot, group: { members: 1, lagByTopic: {} } } };
  const row = { name: 'order', ...pipelineOf('order', { at: '', sources: {}, services }) };
  return problemsIn({ services: [row], notes: [], problems: [] });
}

test('a streaming slot is a problem once it has stood still for longer than Connect takes to save its offsets', () => {
  expect(problemsAfter(65)).toEqual([]);
  expect(problemsAfter(91)).toEqual(['order: its slot has not advanced for 91 s']);
});
