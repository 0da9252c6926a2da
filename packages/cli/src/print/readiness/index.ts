import { fleetStatus, type Report } from '@aicr/validator';
import type { VALIDATE_FORMATS } from '../../commands/validate.ts';
import { serialise } from '../output.ts';
import type { Paint } from '../style.ts';
import { asMarkdown, asText } from './for-people.ts';
import { outlineOf } from './outline.ts';
import { asCtrf, asJunit, type RunFacts } from './test-reports.ts';

/** One report for each cluster. */
export function formatReadiness(
  reports: readonly Report[],
  format: (typeof VALIDATE_FORMATS)[number],
  run: RunFacts & { paint: Paint },
): string {
  switch (format) {
    case 'table':
      return asText(outlineOf(reports), run.paint);
    case 'markdown':
      return asMarkdown(outlineOf(reports));
    case 'ctrf':
      return serialise(asCtrf(reports, run), 'json');
    case 'junit':
      return asJunit(reports, run);
    default:
      return serialise(reports.length === 1 ? reports[0] : { status: fleetStatus(reports), clusters: reports }, format);
  }
}
