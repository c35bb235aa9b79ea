// Usage: node scripts/setUp.mjs [install] [build] [fetchServers]
import * as steps from './steps.mjs';

for (const name of process.argv.slice(2)) steps[name]();
