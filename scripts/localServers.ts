import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import which from 'which';
import { packagePath } from '#core/paths';

/** A program on PATH, or among those that the set-up script fetched. */
export function findProgram(name: string): string | null {
  return (
    which.sync(name, { nothrow: true }) ??
    which.sync(packagePath('.tools/servers/bin', name), { nothrow: true })
  );
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
