import { plural, summarise } from '@aicr/schema';
import { type CheckVerdict, errored, failed, passed } from '../../verdict.ts';
import { describeExit, type Exit } from '../run/exit.ts';

export const NVIDIA_SMI_COMMAND = ['nvidia-smi', '-q', '-d', 'ECC,ROW_REMAPPER'];

/** What a node should show. */
export interface Expected {
  gpus: number;
  /** A whole version, or a branch such as `580`. */
  driver?: string | undefined;
}

/** One GPU's values, each keyed by its headings, as in `Remapped Rows/Pending`. */
interface Gpu {
  busId: string;
  values: Map<string, string>;
}

/** Reads the indented `name : value` outline that `nvidia-smi -q` prints. */
function parseGpus(log: string): Gpu[] {
  const gpus: Gpu[] = [];
  let headings: { indent: number; name: string }[] = [];
  for (const line of log.split('\n')) {
    const [, busId] = /^GPU ([0-9A-Fa-f:.]+)\s*$/.exec(line) ?? [];
    if (busId) gpus.push({ busId, values: new Map() });
    const indent = line.search(/\S/);
    if (indent <= 0) continue;
    const [name = '', value] = line.split(' : ').map((part) => part.trim());
    headings = [...headings.filter((heading) => heading.indent < indent), { indent, name }];
    if (value !== undefined) gpus.at(-1)?.values.set(headings.map((heading) => heading.name).join('/'), value);
  }
  return gpus;
}

/**
 * The values that show a fault unless they are `0`, `No` or `N/A`. Volatile counts start when the driver loads. The
 * aggregate ones cover the GPU's whole life, and a GPU whose rows have been remapped is healthy again.
 */
const SIGNALS = [
  {
    // GPUs before Ampere count "double bit" errors.
    field: /^ECC Errors(\/Volatile(\/.*Uncorrectable.*|\/Double Bit\/Total)?)?$/,
    name: 'ECC errors',
    reason: 'ecc-errors',
    fault: 'has uncorrectable ECC errors since the driver loaded; reset it, and replace it if they return',
  },
  {
    field: /^Remapped Rows(\/Remapping Failure Occurred)?$/,
    name: 'row remapping',
    reason: 'row-remap-failed',
    fault: 'has a failed row remap; replace it',
  },
  {
    field: /^Remapped Rows(\/Pending)?$/,
    name: 'row remapping',
    reason: 'row-remap-pending',
    fault: 'has a pending row remap; reset it or reboot the node',
  },
] as const;

/** Faults that outlast a reset of the volatile counts. Older drivers do not print them. */
const LATER_SIGNALS = [
  {
    field: /^ECC Errors\/(Aggregate\/SRAM Threshold Exceeded|Unrepairable Memory)$/,
    name: 'ECC errors',
    reason: 'ecc-errors',
    fault: 'has uncorrectable ECC errors that a reset does not repair; replace it',
  },
  {
    field: /^ECC Errors\/(Channel|TPC) Repair Pending$/,
    name: 'ECC errors',
    reason: 'ecc-errors',
    fault: 'has a pending repair after an uncorrectable ECC error; reset it or reboot the node',
  },
] as const;

type Signal = (typeof SIGNALS | typeof LATER_SIGNALS)[number];

const valuesOf = ({ values }: Gpu, { field }: Signal) =>
  [...values].filter(([key]) => field.test(key)).map(([, value]) => value);

function judgeSignal(gpu: Gpu, signal: Signal): CheckVerdict | undefined {
  const values = valuesOf(gpu, signal);
  const subject = `GPU ${gpu.busId}`;
  if (values.some((value) => /^(Yes|[1-9]\d*)$/.test(value)))
    return failed(signal.reason, `${subject} ${signal.fault}`);
  const other = values.find((value) => !['0', 'No', 'N/A'].includes(value));
  if (other && /requires reset|is lost/i.test(other))
    return failed('validator-failed', `${subject} reports "${other}"`);
  if (other === undefined && values.length > 0) return undefined;
  return errored(
    'unreadable-status',
    `nvidia-smi printed ${other ? `"${other}"` : 'nothing'} for the ${signal.name} of ${subject}`,
  );
}

function judgeGpu(gpu: Gpu): (CheckVerdict | undefined)[] {
  const printed = LATER_SIGNALS.filter((signal) => valuesOf(gpu, signal).length > 0);
  return [...SIGNALS, ...printed].map((signal) => judgeSignal(gpu, signal));
}

function judgeDriver(driver: string | undefined, wanted: string | undefined): CheckVerdict | undefined {
  if (!driver) return errored('unreadable-status', 'nvidia-smi printed no driver version');
  if (!wanted || driver === wanted || driver.startsWith(`${wanted}.`)) return undefined;
  return failed('driver-mismatch', `runs driver ${driver}, and the recipe has ${wanted}`);
}

/** What is wrong with a node, going by how `NVIDIA_SMI_COMMAND` ended there; or else one passed verdict. */
export function judgeNvidiaSmi(exit: Exit, expected: Expected): CheckVerdict[] {
  const message = `nvidia-smi ${describeExit(exit)}`;
  // 2 is a bad argument, 4 a lack of permission, and 137 a kill: none says anything about the GPUs.
  if ([2, 4, 137].includes(exit.exitCode)) return [errored('validator-crashed', message)];
  if (exit.exitCode !== 0) return [failed('validator-failed', message)];

  const gpus = parseGpus(exit.log);
  if (gpus.length === 0) return [errored('unreadable-status', `found no GPU in the output; ${message}`)];
  const [, driver] = /^(?:Driver|KMD) Version +: (\d[\d.]*)/m.exec(exit.log) ?? [];
  const problems = [
    gpus.length < expected.gpus
      ? failed('gpus-missing', `nvidia-smi shows ${gpus.length} of ${plural(expected.gpus, 'GPU')}`)
      : undefined,
    judgeDriver(driver, expected.driver),
    ...gpus.flatMap(judgeGpu),
  ].filter((verdict) => verdict !== undefined);
  if (problems.length > 0) return [...new Map(problems.map((problem) => [problem.message, problem])).values()];

  const unsupported = SIGNALS.filter((signal) =>
    gpus.some((gpu) => valuesOf(gpu, signal).every((value) => value === 'N/A')),
  );
  const limits = [
    ...(expected.driver ? [] : ['the recipe pins no driver']),
    ...(unsupported.length > 0
      ? [`not reported: ${summarise([...new Set(unsupported.map(({ name }) => name))])}`]
      : []),
  ];
  return [
    passed(
      'validator-passed',
      [`nvidia-smi shows ${plural(gpus.length, 'GPU')} with no fault, on driver ${driver}`, ...limits].join('; '),
    ),
  ];
}
