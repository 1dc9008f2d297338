// Daybell's one entry point: for the owner, for each of the daemon's passes, and for each skill's host.
import { messageOf, UsageError } from '../rules/errors.ts';
import { PASS_COMMAND } from './daemon/protocol.ts';
import { HOST_PREFIX, OWN_HOSTS } from './runner/job.ts';
import { exit, warn } from './runner/output.ts';

async function main([, program = '', ...argv]: string[]): Promise<number> {
  const [command = '', orders = ''] = argv;
  const isStartedByDaybell = process.send !== undefined;
  if (isStartedByDaybell && command === HOST_PREFIX + OWN_HOSTS.skill)
    return (await import('./runner/own/serve.ts')).serveOwnSkill();
  if (isStartedByDaybell && command.startsWith(HOST_PREFIX)) {
    const [{ serveParent }, { SKILLS }] = await Promise.all([
      import('./runner/host.ts'),
      import('./runner/built-in.ts'),
    ]);
    return serveParent(SKILLS, command);
  }
  if (isStartedByDaybell && command === PASS_COMMAND)
    return (await import('./daemon/pass.ts')).makePass(program, JSON.parse(orders));
  return (await import('./cli/program.ts')).runCli(program, argv);
}

main(process.argv).then(exit, (error) => {
  warn(messageOf(error));
  exit(error instanceof UsageError ? 2 : 1);
});
