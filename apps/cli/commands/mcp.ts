import type { Command } from 'commander';
import type { GlobalOptions } from '../arguments';

export interface McpOptions extends GlobalOptions {
  private?: boolean;
}

export function addMcpCommand(program: Command): void {
  program
    .command('mcp')
    .description(
      'serve search to coding assistants, by the Model Context Protocol on standard input and output',
    )
    .option('--private', 'include the threads that were fetched with a credential')
    .action(async (_options: unknown, command: Command) => {
      const { serveMcp } = await import('../serveMcp');
      await serveMcp(command.optsWithGlobals<McpOptions>());
    });
}
