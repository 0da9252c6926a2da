import { createServer, type Server } from 'node:http';
import type { Metrics } from './metrics.ts';

/** Serves `/healthz`, `/readyz` and `/metrics`. `whyUnready` gives nothing once the process can do its part. */
export function probeServer({ registry }: Metrics, whyUnready: () => string | undefined): Server {
  async function answer(path: string | undefined): Promise<[status: number, text: string]> {
    if (path === '/metrics') return [200, await registry.metrics()];
    if (path !== '/healthz' && path !== '/readyz') return [404, 'try /healthz, /readyz or /metrics\n'];
    const problem = path === '/readyz' ? whyUnready() : undefined;
    return problem ? [503, `${problem}\n`] : [200, 'ok\n'];
  }
  return createServer(async (request, response) => {
    const [status, text] = await answer(request.url?.split('?')[0]);
    response.writeHead(status, { 'content-type': registry.contentType }).end(text);
  });
}
