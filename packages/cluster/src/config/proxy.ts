import { BlockList, isIP } from 'node:net';

/** A URL's host and port as a socket takes them: no brackets around IPv6, and the scheme's port filled in. */
export function endpointOf(url: URL): { host: string; port: number } {
  const defaultPort = url.protocol === 'https:' ? 443 : url.protocol === 'http:' ? 80 : 1080;
  return { host: url.hostname.replace(/^\[|\]$/g, ''), port: Number(url.port) || defaultPort };
}

export function isLoopback(url: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
}

function inSubnet(host: string, address: string, bits: string | undefined): boolean {
  const family = isIP(address);
  const width = family === 6 ? 128 : 32;
  const prefix = bits === undefined ? width : Number(bits);
  if (isIP(host) !== family || prefix > width) return false;
  const type = family === 6 ? 'ipv6' : 'ipv4';
  const subnet = new BlockList();
  subnet.addSubnet(address, prefix, type);
  return subnet.check(host, type);
}

function isExempt(server: URL, entry: string): boolean {
  if (entry === '*') return true;
  const { host, port } = endpointOf(server);
  const [, bracketed, plain, entryPort] = /^(?:\[(.+)\]|([^:]+)):(\d+)$/.exec(entry) ?? [];
  if (entryPort && Number(entryPort) !== port) return false;
  const [, pattern = '', bits] = /^(.*?)(?:\/(\d+))?$/s.exec(bracketed ?? plain ?? entry) ?? [];
  if (isIP(pattern)) return inSubnet(host, pattern, bits);
  if (!pattern || isIP(host)) return false;
  // A leading dot asks for subdomains only.
  const suffix = pattern.replace(/^\*\./, '.');
  return suffix.startsWith('.') ? host.endsWith(suffix) : host === suffix || host.endsWith(`.${suffix}`);
}

/** The proxy that the environment names for a server, by the rules of Go's `httpproxy`, which kubectl follows. */
export function proxyFromEnv(server: URL, env: NodeJS.ProcessEnv): { variable: string; url: string } | undefined {
  const variable = server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const value = env[variable] || env[variable.toLowerCase()];
  if (!value || isLoopback(server)) return undefined;
  const exemptions = (env.NO_PROXY || env.no_proxy || '').toLowerCase().split(',');
  if (exemptions.some((entry) => isExempt(server, entry.trim()))) return undefined;
  return { variable, url: value.includes('://') ? value : `http://${value}` };
}
