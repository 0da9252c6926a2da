import { type IncomingHttpHeaders, STATUS_CODES } from 'node:http';
import { parseObject } from '../json.ts';
import { ClusterError, type ClusterErrorReason } from '../reader.ts';

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

/** Turns one successful answer into a value. */
export interface Decoder<T> {
  /** The text to hold on to, given what was held and what has just arrived. The default holds all of it. */
  append?(text: string, added: string): string;
  /** `undefined` if the answer is not what was asked for. */
  decode(answer: Answer): T | undefined;
}

/** The body that the API server gives with a failure. */
export interface Status {
  kind?: string;
  code?: number;
  reason?: string;
  message?: string;
  details?: { name?: string; causes?: { reason?: string }[] };
}

const REASONS: Record<number, ClusterErrorReason> = { 401: 'unauthorized', 403: 'forbidden', 409: 'conflict' };

/** The server answered, and the answer was no. */
export class Refusal extends ClusterError {
  /** Absent if the body was not a `Status`. */
  readonly status: Status | undefined;
  /** Whether the API server itself answered, rather than something in front of it. */
  readonly fromApiServer: boolean;

  constructor(action: string, code: number, status: Status | undefined, answer?: Answer) {
    // For a path that it does not serve, the API server gives Go's plain-text 404. Only its headers tell it apart.
    const fromApiServer = status !== undefined || answer?.headers['audit-id'] !== undefined;
    const reason = code === 404 && fromApiServer ? 'not-found' : (REASONS[code] ?? 'api-error');
    const heading = `${code} ${STATUS_CODES[code] ?? ''}`.trim();
    const detail = status?.message ?? (answer && excerpt(answer));
    const suffix = detail && detail !== STATUS_CODES[code] ? `: ${detail}` : '';
    super(reason, `cannot ${action}: ${heading}${suffix}`, { statusCode: code });
    this.status = status;
    this.fromApiServer = fromApiServer;
  }
}

function excerpt({ text, headers }: Answer): string {
  if (headers.location) return `a redirect to ${headers.location.split('?')[0]}`;
  if (/^\s*</.test(text)) return 'an HTML page, so from a proxy and not from the API server';
  return text.slice(0, 200).replace(/\s+/g, ' ').trim();
}

export function refusalOf(action: string, answer: Answer): Refusal {
  const body = parseObject<Status>(answer.text);
  return new Refusal(action, answer.status, body?.kind === 'Status' ? body : undefined, answer);
}

/** For a success that holds something other than what was asked. It never quotes the body, which may be a Secret. */
export function unexpectedAnswer(action: string, { status, headers, text }: Answer): ClusterError {
  const found = `${Buffer.byteLength(text)} bytes of ${headers['content-type'] ?? 'no stated type'}`;
  const message = `cannot ${action}: the answer (${status}, ${found}) is cut short or is not what was asked for; is a proxy in the way?`;
  return new ClusterError('api-error', message, { statusCode: status });
}

/** The same failure awaits any narrower request, so there is no point in making one. */
export function failsEveryRead(error: unknown): boolean {
  return !(error instanceof ClusterError) || ['unreachable', 'timeout', 'unauthorized'].includes(error.reason);
}
