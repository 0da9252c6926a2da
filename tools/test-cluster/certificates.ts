import { generate } from 'selfsigned';

/** Both in PEM. */
export interface KeyPair {
  cert: string;
  key: string;
}

const KEY_OPTIONS = { keyType: 'ec', curve: 'P-256', algorithm: 'sha256' } as const;

export async function createAuthority(): Promise<KeyPair> {
  const pems = await generate([{ name: 'commonName', value: 'aicr-test-ca' }], {
    ...KEY_OPTIONS,
    extensions: [
      { name: 'basicConstraints', cA: true, critical: true },
      { name: 'keyUsage', keyCertSign: true, digitalSignature: true, critical: true },
    ],
  });
  return { cert: pems.cert, key: pems.private };
}

/** A certificate that both serves on loopback and signs in as `user`. */
export async function issueCertificate(ca: KeyPair, user: string, groups: string[] = []): Promise<KeyPair> {
  const subject = [{ name: 'commonName', value: user }, ...groups.map((value) => ({ shortName: 'O', value }))];
  const pems = await generate(subject, {
    ...KEY_OPTIONS,
    ca,
    extensions: [
      { name: 'keyUsage', digitalSignature: true, critical: true },
      { name: 'extKeyUsage', serverAuth: true, clientAuth: true },
      {
        name: 'subjectAltName',
        altNames: [
          { type: 2, value: 'localhost' },
          { type: 7, ip: '127.0.0.1' },
        ],
      },
    ],
  });
  return { cert: pems.cert, key: pems.private };
}
