import { groupBy, printable } from '@aicr/schema';
import { describeObject, type Finding, type FindingStatus, type Report } from '@aicr/validator';
import { joinLines } from '../table.ts';
import { CLUSTER_WIDE } from './outline.ts';

export interface RunFacts {
  version: string;
  startMs: number;
  stopMs: number;
}

interface TestCase extends Finding {
  suite: string;
  name: string;
}

// Without it, a run in which everything was skipped would look green.
const NOTHING_PASSED: Finding = {
  check: 'contract',
  status: 'error',
  reason: 'nothing-checked',
  message: 'no check could be made',
};

function testCases(reports: readonly Report[]): TestCase[] {
  return reports.flatMap(({ context, status, summary, findings, components }) => {
    const clusterWide = status === 'unknown' && summary.errors === 0 ? [...findings, NOTHING_PASSED] : findings;
    return [{ name: CLUSTER_WIDE, findings: clusterWide }, ...components].flatMap((part) =>
      part.findings.map((finding) => ({
        ...finding,
        suite: reports.length > 1 ? `${context}/${part.name}` : part.name,
        name: finding.object ? `${finding.check} ${describeObject(finding.object)}` : finding.check,
      })),
    );
  });
}

const count = (cases: readonly TestCase[], wanted: FindingStatus) =>
  cases.filter(({ status }) => status === wanted).length;
const contextsOf = (reports: readonly Report[]) => reports.map(({ context }) => context).join(', ');

/** The Common Test Report Format. It has no status for "could not check", so those tests are `other`. */
export function asCtrf(reports: readonly Report[], { version, startMs, stopMs }: RunFacts): object {
  const cases = testCases(reports);
  return {
    reportFormat: 'CTRF',
    specVersion: '0.0.0',
    results: {
      tool: { name: 'aicr', version },
      summary: {
        tests: cases.length,
        passed: count(cases, 'passed'),
        failed: count(cases, 'failed'),
        skipped: count(cases, 'skipped'),
        pending: 0,
        other: count(cases, 'error'),
        start: startMs,
        stop: stopMs,
      },
      tests: cases.map(({ suite, name, status, reason, message, causes }) => ({
        name: `${suite}: ${name}`,
        status: status === 'error' ? 'other' : status,
        rawStatus: status,
        duration: 0,
        message,
        extra: { reason, causes },
      })),
      environment: { testEnvironment: contextsOf(reports) },
    },
  };
}

const XML_ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const escapeXml = (text: string) => printable(text).replace(/[&<>"]/g, (character) => XML_ENTITIES[character] ?? '');

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${escapeXml(String(value))}"`)
    .join('');
}

function totals(cases: readonly TestCase[]) {
  return {
    tests: cases.length,
    failures: count(cases, 'failed'),
    errors: count(cases, 'error'),
    skipped: count(cases, 'skipped'),
  };
}

function junitCase({ suite, name, status, reason, message, causes = [] }: TestCase): string {
  const open = `    <testcase${attributes({ classname: suite, name })}`;
  if (status === 'passed') return `${open}/>`;
  if (status === 'skipped') return `${open}><skipped${attributes({ message })}/></testcase>`;
  const tag = status === 'failed' ? 'failure' : 'error';
  const body = [message, ...causes.map((cause) => cause.message)].map(escapeXml).join('\n');
  return `${open}><${tag}${attributes({ type: reason, message })}>${body}</${tag}></testcase>`;
}

export function asJunit(reports: readonly Report[], { startMs, stopMs }: RunFacts): string {
  const cases = testCases(reports);
  return joinLines([
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes({ name: `aicr validate: ${contextsOf(reports)}`, ...totals(cases), time: (stopMs - startMs) / 1000 })}>`,
    ...[...groupBy(cases, ({ suite }) => suite)].flatMap(([name, inSuite]) => [
      `  <testsuite${attributes({ name, ...totals(inSuite) })}>`,
      ...inSuite.map(junitCase),
      '  </testsuite>',
    ]),
    '</testsuites>',
  ]);
}
