import { describeWith } from '../../support/programs.ts';
import { RELEASES, testUpgrade } from './upgrade-suite.ts';

describeWith(['java']).each(RELEASES)('an upgrade from $version with --cdc', (release) => {
  testUpgrade(release, ['--cdc']);
});
