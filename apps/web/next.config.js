// Plain JavaScript: the installed package loads this file, and has no TypeScript.

/** @type {import('next').NextConfig} */
export default {
  poweredByHeader: false,
  images: { unoptimized: true },
  // `npm run typecheck` covers the site along with everything else.
  typescript: { ignoreBuildErrors: true },
  // The command has loaded these already, so bundling them would only slow the build.
  serverExternalPackages: ['zod', 'htmlparser2', 'domhandler', 'domutils'],
  experimental: {
    externalDir: true,
    serverMinification: false,
    // The package's folder may be read-only.
    isrFlushToDisk: false,
    agentUpgrade: false,
  },
};
