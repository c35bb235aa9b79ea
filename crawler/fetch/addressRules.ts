import ipaddr from 'ipaddr.js';

/** `private` addresses are for a host that the operator named; `forbidden` ones are for nobody. */
export type Reach = 'public' | 'private' | 'forbidden';

const PRIVATE_RANGES = new Set(['loopback', 'private', 'uniqueLocal', 'carrierGradeNat']);
/** Cloud metadata services that lie outside the link-local ranges. */
const METADATA_ADDRESSES = new Set(['fd00:ec2::254', '100.100.100.200']);
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');

export function reachOf(address: string): Reach {
  if (!ipaddr.isValid(address)) return 'forbidden';
  let parsed = ipaddr.process(address);
  // On a network without IPv4, every IPv4 host appears inside this range.
  if (parsed.kind() === 'ipv6' && parsed.match(NAT64))
    parsed = ipaddr.fromByteArray(parsed.toByteArray().slice(-4));
  if (METADATA_ADDRESSES.has(parsed.toString())) return 'forbidden';
  const range = parsed.range();
  return range === 'unicast' ? 'public' : PRIVATE_RANGES.has(range) ? 'private' : 'forbidden';
}

export function mayConnect(address: string, allowsPrivate: boolean): boolean {
  const reach = reachOf(address);
  return reach === 'public' || (reach === 'private' && allowsPrivate);
}
