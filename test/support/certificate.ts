import { execFileSync } from 'node:child_process';
import { makeFolder } from './home.ts';

/** Self-signed, for 127.0.0.1 and service.test. */
export function makeCertificate(t) {
  const folder = makeFolder(t);
  const args = [
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert',
    '-subj /CN=test -addext subjectAltName=IP:127.0.0.1,DNS:service.test',
  ];
  execFileSync('openssl', args.join(' ').split(' '), { cwd: folder.path, stdio: 'ignore' });
  return {
    key: folder.read('key'),
    cert: folder.read('cert'),
    keyFile: folder.file('key'),
    certFile: folder.file('cert'),
  };
}
