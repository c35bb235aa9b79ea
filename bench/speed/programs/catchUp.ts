// Labels, indexes and mirrors whatever a data folder has waiting. Usage: catchUp DATA
import { readSettings } from '#core/settings';
import { finishBacklog } from '#services/backlog';
import { openInstallation } from '#services/installation';

const installation = await openInstallation(readSettings({ data: process.argv[2] }), { crawl: false });
await finishBacklog(installation, () => undefined);
await installation.close();
