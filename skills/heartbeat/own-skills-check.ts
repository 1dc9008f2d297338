import { messageOf } from '../../rules/errors.ts';
import type { Check, Finding } from './check.ts';

export const checkOwnSkills: Check = async ({ ownSkills, state }) => {
  const findings = new Map<string, Finding>();
  const report = (id: string, subject: string, text: string) =>
    findings.set(id, { id, subject, text, cleared: `${subject} is no longer broken.` });

  for (const { name, kind, fault, files } of ownSkills) {
    if (fault) report(`${kind}:${name}`, name, `Your ${kind} ${name} cannot run. ${fault}`);
    for (const file of files)
      await state.verify(file).catch((error) => report(`state:${file.name}`, file.name, messageOf(error)));
  }
  return [...findings.values()];
};
