import { pipeline } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { createGunzip } from 'node:zlib';
import { InputError } from '@aicr/schema';
import { isAborted, onAbort, pause } from '../abort.ts';
import type { Credential, Credentials } from '../config/renewable.ts';
import { type HttpResponse, RefusedError } from '../http/channel.ts';
import { DialError, explain } from '../http/dial.ts';
import type { Transport } from '../http/transport.ts';
import { parseExpected } from '../json.ts';
import { ClusterError } from '../reader.ts';
import { type Answer, type Decoder, refusalOf, unexpectedAnswer } from './answers.ts';
import { type Failure, failureOfStatus, MAX_WAIT_MS, retryAfterMs, retryDelayMs } from './retry.ts';

export interface Call {
  /** Completes "cannot ..." in a message. */
  action: string;
  method?: 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  headers?: Record<string, string>;
  body?: string;
  signals: readonly AbortSignal[];
}

/** Takes a successful answer piece by piece, for up to `lifetimeMs`. */
export interface Stream {
  lifetimeMs: number;
  consume(body: AsyncIterable<Buffer>): Promise<void>;
}

export interface ClientOptions {
  newTransport(): Transport;
  credentials: Credentials;
  /** What precedes every path, for a server behind a gateway. */
  pathPrefix: string;
  headers: Record<string, string | string[]>;
  gzip: boolean;
  timeoutMs: number;
}

type Outcome<T> = { value: T } | { error: ClusterError; failure: Failure; renewed?: boolean };

/** The API server allows 100 streams on a connection, and a request beyond them would wait for a watch to end. */
const WATCHES_PER_CONNECTION = 80;
/** Just under the longest string that V8 can make. */
const MAX_ANSWER_BYTES = 500 * 1024 * 1024;
/** A stream hands over megabytes at once, and a string of that size is freed only by a full collection. */
const PIECE_BYTES = 32 * 1024;
const GUNZIP_OPTIONS = { chunkSize: 64 * 1024 };

function queryString(query: Call['query'] = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
  return given.map(([key, value], index) => `${index ? '&' : '?'}${key}=${encodeURIComponent(`${value}`)}`).join('');
}

/** Decodes as it reads: buffers that are held to the end of a large answer are freed only by a full collection. */
async function readAnswer(
  { status, headers, body }: HttpResponse,
  onProgress: () => void,
  append = (text: string, added: string) => text + added,
): Promise<Answer> {
  const plain: AsyncIterable<Buffer> =
    headers['content-encoding'] === 'gzip' ? pipeline(body, createGunzip(GUNZIP_OPTIONS), () => {}) : body;
  const decoder = new StringDecoder();
  let text = '';
  let size = 0;
  for await (const chunk of plain) {
    size += chunk.length;
    if (size > MAX_ANSWER_BYTES) throw new ClusterError('api-error', 'the answer is larger than the limit of 500 MiB');
    for (let start = 0; start < chunk.length; start += PIECE_BYTES)
      text = append(text, decoder.write(chunk.subarray(start, start + PIECE_BYTES)));
    onProgress();
  }
  return { status, headers, text: text + decoder.end() };
}

function networkFailure(action: string, cause: unknown): Outcome<never> {
  // An InputError here is a credential file that went bad after the connection was made.
  if (cause instanceof ClusterError || cause instanceof InputError) {
    const reason = cause instanceof ClusterError ? cause.reason : 'unauthorized';
    const error = new ClusterError(reason, `cannot ${action}: ${cause.message}`, { cause });
    return { error, failure: { kind: 'final' } };
  }
  const why = cause instanceof DialError ? cause.message : `the connection failed: ${explain(cause)}`;
  const error = new ClusterError('unreachable', `cannot ${action}: ${why}`, { cause });
  if (cause instanceof DialError) return { error, failure: { kind: cause.transient ? 'unsent' : 'final' } };
  return {
    error,
    failure: cause instanceof RefusedError ? { kind: 'unsent', turnedAway: 'moved' } : { kind: 'unsure' },
  };
}

/** Sends requests with credentials, deadlines and retries. Whatever is not a success rejects with a `ClusterError`. */
export class Client {
  readonly #options: ClientOptions;
  /** Each path's Retry-After, which binds new reads too: a caller that polls would otherwise ask again at once. */
  readonly #notBefore = new Map<string, number>();
  readonly #lanes: { transport: Transport; watches: number }[] = [];

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  /** The answer's JSON, provided that `isExpected` recognises it. */
  json<T extends object>(call: Call, isExpected: (body: Partial<T>) => boolean): Promise<T> {
    return this.read(call, () => ({ decode: ({ text }) => parseExpected(text, isExpected) }));
  }

  /** Each attempt gets a new decoder. */
  read<T>(call: Call, newDecoder: () => Decoder<T>): Promise<T> {
    return this.#retrying(call, newDecoder);
  }

  text(call: Call): Promise<string> {
    return this.read(call, () => ({
      decode: ({ text, headers }) => (headers['content-type']?.includes('html') ? undefined : text),
    }));
  }

  async stream(call: Call, stream: Stream): Promise<void> {
    await this.#retrying(call, () => ({ decode: () => true }), stream);
  }

  async #retrying<T>(call: Call, newDecoder: () => Decoder<T>, stream?: Stream): Promise<T> {
    let waitedMs = 0;
    let mayRenew = true;
    let previous: ClusterError | undefined;
    const isWrite = call.method !== undefined;
    const heldMs = isWrite ? 0 : (this.#notBefore.get(call.path) ?? 0) - Date.now();
    if (heldMs > 0) await pause(heldMs, call.signals);
    else if (!isWrite) this.#notBefore.delete(call.path);
    for (let attempts = 1; ; attempts++) {
      const outcome = await this.#attempt(call, newDecoder(), mayRenew, stream);
      if ('value' in outcome) return outcome.value;
      if (isAborted(call.signals)) {
        const earlier = previous ? `, after ${previous.message.slice(`cannot ${call.action}: `.length)}` : '';
        throw new ClusterError('timeout', `cannot ${call.action}: the deadline passed${earlier}`);
      }
      previous = outcome.error;
      if (outcome.renewed) {
        mayRenew = false;
        continue;
      }
      // A stream has its own back-off, and resumes from where it got to rather than repeating the request.
      if (stream && !outcome.failure.retryAfter) throw outcome.error;
      const askedMs = Math.min(retryAfterMs(outcome.failure.retryAfter, Date.now()), MAX_WAIT_MS);
      if (askedMs > 0 && !isWrite) this.#notBefore.set(call.path, Date.now() + askedMs);
      const delayMs = retryDelayMs(outcome.failure, { isWrite, attempts, waitedMs, now: Date.now() });
      if (delayMs === undefined) throw outcome.error;
      waitedMs += delayMs;
      await pause(delayMs, call.signals);
    }
  }

  async #attempt<T>(
    call: Call,
    { append, decode }: Decoder<T>,
    mayRenew: boolean,
    stream: Stream | undefined,
  ): Promise<Outcome<T>> {
    const { credentials } = this.#options;
    const abandon = new AbortController();
    // Waiting for credentials or for a connection is shared with other requests, so it is left rather than cancelled.
    const abandoned = new Promise<never>((_, reject) => {
      abandon.signal.addEventListener('abort', () => reject(abandon.signal.reason));
    });
    abandoned.catch(() => {});
    const forget = onAbort(call.signals, () => abandon.abort());
    try {
      abandon.signal.throwIfAborted();
      const credential = await Promise.race([credentials.get(), abandoned]);
      const answer = await Promise.race([this.#exchange(call, credential, abandon, { append, stream }), abandoned]);
      if (answer.status >= 300) {
        const renewed =
          answer.status === 401 && mayRenew && (await Promise.race([credentials.renew(credential), abandoned]));
        const failure = failureOfStatus(answer.status, answer.headers['retry-after']);
        return { error: refusalOf(call.action, answer), failure, renewed };
      }
      const value = decode(answer);
      if (value !== undefined) return { value };
      return { error: unexpectedAnswer(call.action, answer), failure: { kind: 'unsure' } };
    } catch (cause) {
      const outcome = networkFailure(call.action, abandon.signal.aborted ? abandon.signal.reason : cause);
      abandon.abort();
      return outcome;
    } finally {
      forget();
    }
  }

  #laneFor(isWatch: boolean) {
    const found = this.#lanes.find(({ watches }) => !isWatch || watches < WATCHES_PER_CONNECTION);
    const lane = found ?? { transport: this.#options.newTransport(), watches: 0 };
    if (!found) this.#lanes.push(lane);
    return lane;
  }

  async #exchange(
    call: Call,
    credential: Credential,
    abandon: AbortController,
    { append, stream }: { append: Decoder<unknown>['append']; stream: Stream | undefined },
  ): Promise<Answer> {
    const { pathPrefix, gzip, timeoutMs } = this.#options;
    const lane = this.#laneFor(stream !== undefined);
    const { transport } = lane;
    const giveUpAfter = (ms: number) =>
      setTimeout(() => {
        abandon.abort(new ClusterError('timeout', `no answer from the server for ${ms / 1000}s`));
        transport.reconnect();
      }, ms);
    const headers = {
      accept: 'application/json',
      ...(gzip && !stream && { 'accept-encoding': 'gzip' }),
      ...this.#options.headers,
      ...(credential.authorization && { authorization: credential.authorization }),
      ...call.headers,
    };
    const path = pathPrefix + call.path + queryString(call.query);
    const request = { method: call.method ?? 'GET', path, headers, body: call.body, longLived: stream !== undefined };
    // The timer keeps the process alive, so that a request always ends in an answer or an error.
    let timer = giveUpAfter(timeoutMs);
    abandon.signal.addEventListener('abort', () => clearTimeout(timer));
    if (stream) lane.watches++;
    try {
      const response = await transport.send(request, credential.tls, abandon.signal);
      if (!stream || response.status >= 300) return await readAnswer(response, () => timer.refresh(), append);
      clearTimeout(timer);
      timer = giveUpAfter(stream.lifetimeMs);
      await stream.consume(response.body);
      return { status: response.status, headers: response.headers, text: '' };
    } finally {
      if (stream) lane.watches--;
      clearTimeout(timer);
    }
  }
}
