import { connect, createServer } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { listen } from '../../test-cluster/net.ts';
import { measure, median } from '../measure.ts';
import { startRelay } from '../relay.ts';
import { resultTable } from '../report.ts';

const node = (script, more = {}) => ({ name: 'script', command: [process.execPath, '-e', script], ...more });

it('takes the median of odd and even counts', () => {
  expect([median([9, 1, 20]), median([4, 1, 10, 2])]).toEqual([9, 3]);
});

it('interleaves the sides after a warm-up round', async () => {
  const order = [];
  await measure(
    ['a', 'b'].map((name) => ({ name, call: () => order.push(name) })),
    2,
  );
  expect(order.join('')).toBe('ababab');
});

it('refuses to time a run that failed', async () => {
  await expect(measure([node('console.error("broken"); process.exit(3)')], 1)).rejects.toThrow(/exited 3.*\nbroken/);
});

it('unsets NODE_EXTRA_CA_CERTS', async () => {
  const side = node('process.exit("NODE_EXTRA_CA_CERTS" in process.env ? 1 : 0)', {
    env: { NODE_EXTRA_CA_CERTS: 'x' },
  });
  await expect(measure([side], 1)).resolves.toHaveLength(1);
});

it.each([
  { subject: { wallMs: 20, peakRssMb: 50 }, met: 'yes' },
  { subject: { wallMs: 21, peakRssMb: 50 }, met: 'NO' },
  { subject: { wallMs: 20, peakRssMb: 150 }, met: 'NO' },
  { subject: { wallMs: 20 }, met: 'memory not measured' },
])('reports $subject as $met', ({ subject, met }) => {
  const result = { label: 'a', baselineName: 'b', subject, baseline: { wallMs: 10 }, maxRatio: 2, maxRssMb: 120 };
  expect(resultTable([result]).split('|').at(-2).trim()).toBe(met);
});

it('relays bytes whole and in order', async () => {
  const echo = createServer({ allowHalfOpen: true }, (socket) => socket.pipe(socket));
  const relay = await startRelay(await listen(echo), 10);
  onTestFinished(() => {
    relay.close();
    echo.close();
  });
  const sent = Array.from({ length: 100_000 }, (_, index) => index).join();
  const received = await connect(relay.port, '127.0.0.1').end(sent).toArray();
  expect(Buffer.concat(received).toString()).toBe(sent);
});
