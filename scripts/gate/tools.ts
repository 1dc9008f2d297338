import type { Command, Tool } from '../../skills/_kit/command.ts';
import type { InputField } from '../../skills/_kit/inputs.ts';
import { inputFields } from '../../skills/_kit/inputs.ts';
import type { Session } from '../runner/session.ts';

export type Surface = 'chat' | 'mcp';

export interface HostedTool extends Tool {
  command: Command<Session> & { group?: string };
}

/** The inputs that a caller may give. Any other is refused. */
export function toolFields({ command, omits = [] }: HostedTool): InputField[] {
  return inputFields(command.input).filter(({ name }) => !omits.includes(name));
}
