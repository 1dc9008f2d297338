// Daybell's one entry point: for the owner, for each of the daemon's passes, and for each skill's host.
import { messageOf, UsageError } from '../rules/errors.ts';
import { PASS_COMMAND } from './daemon/protocol.ts';
import { HOST_PREFIX, OWN_HOSTS } from './runner/job.ts';
import { exit, warn } from './runner/output.ts';

async function main([, program = '', ...argv]: string[]): Promise<number> {
  const [command = '', options = ''] = argv;
  const isStartedByDaybell = process.send !== undefined;
  if (isStartedByDaybell && command.startsWith(HOST_PREFIX)) {
    const { serveParent } = await import('./runner/host.ts');
    // An owner's skill has no use for the built-in ones.
    const isOwnSkill = command === HOST_PREFIX + OWN_HOSTS.skill;
    return serveParent(isOwnSkill ? [] : (await import('./runner/built-in.ts')).SKILLS, command);
  }
  if (isStartedByDaybell && command === PASS_COMMAND)
    return (await import('./daemon/pass.ts')).makePass(program, JSON.parse(options));
  return (await import('./cli/program.ts')).runCli(program, argv);
}

main(process.argv).then(exit, (error) => {
  warn(messageOf(error));
  exit(error instanceof UsageError ? 2 : 1);
});
