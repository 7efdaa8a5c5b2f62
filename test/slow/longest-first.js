import Sequencer from '@jest/test-sequencer';

/** The suites that take two minutes or more. The first upgrade suite builds the release for the second. */
const LONGEST = [
  'drill',
  'recovery/cdc',
  'lifecycle',
  'upgrade/embedded',
  'recovery/old-backups',
  'fuzz',
  'extending',
  'upgrade/cdc',
  'own-app/git-url',
  'own-app/tarball',
  'recovery/relay',
  'backup/archive',
  'recovery/servers',
  'two-phase-crashes',
  'audit/corruptions',
  'backup/own-server',
  'backup/under-load',
  'web/tablet',
  'web/journey',
  'overload',
].map((name) => `test/slow/${name}.test.ts`);

function placeOf({ path }) {
  const place = LONGEST.findIndex((suite) => path.endsWith(suite));
  return place < 0 ? LONGEST.length : place;
}

/** In a fresh clone Jest goes by a file's size, so a long suite may start last and keep one worker busy alone. */
export default class LongestFirst extends Sequencer {
  sort(tests) {
    return super.sort(tests).toSorted((a, b) => placeOf(a) - placeOf(b));
  }
}
